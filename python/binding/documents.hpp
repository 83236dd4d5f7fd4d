#pragma once
#include <span>

#include "arrays.hpp"
#include "nonstat/io/document.hpp"

/// Documents as Python objects. A table becomes a list of (name, kind, cells), where the kind is
///   "plain": an array, or a list of scalars with None in a gap;
///   "wall" or "utc": an int64 array of microseconds from 1970;
///   "ids": a list of the series' ids, and an array of their row counts.
namespace nonstat::python {

/// Text that may hold stray bytes from a file.
nb::str to_text(std::string_view text);

/// Dicts, lists, arrays and scalars. Each table is passed through `make_table`.
nb::dict to_dict(const Record& fields, const nb::callable& make_table);

/// The rows and columns that the command's CSV has.
nb::list main_columns(std::span<const Document> documents);

}  // namespace nonstat::python
