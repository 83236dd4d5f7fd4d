#pragma once
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "nonstat/numeric/matrix.hpp"

/// NumPy arrays to and from the library's vectors and matrices.
namespace nonstat::python {

namespace nb = nanobind;

template <class T>
using Array = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const Array<T>& array) {
  return {array.data(), array.size()};
}

/// An array that takes over `holder`, whose data() are stored by columns.
template <class T, class Holder>
nb::object owning_array(Holder holder, std::initializer_list<std::size_t> shape) {
  auto held = std::make_unique<Holder>(std::move(holder));
  void* data = held->data();
  const nb::capsule owner(held.release(), [](void* done) noexcept { delete static_cast<Holder*>(done); });
  return nb::ndarray<nb::numpy, T, nb::f_contig>(data, shape, owner).cast();
}

template <class T>
nb::object to_array(std::vector<T> values) {
  const std::size_t size = values.size();
  return owning_array<T>(std::move(values), {size});
}

inline nb::object to_array(Matrix matrix) {
  const std::size_t rows = matrix.rows();
  const std::size_t columns = matrix.columns();
  return owning_array<double>(std::move(matrix), {rows, columns});
}

void bind_commands(nb::module_& module);
void bind_state_space(nb::module_& module);
void bind_estimation(nb::module_& module);

}  // namespace nonstat::python
