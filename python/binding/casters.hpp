#pragma once
#include <algorithm>

#include "arrays.hpp"

/// Lets bound functions take and return Matrix and std::vector<double>, as copies of NumPy arrays.
namespace nanobind::detail {

template <>
struct type_caster<nonstat::Matrix> {
  NB_TYPE_CASTER(nonstat::Matrix, const_name("numpy.ndarray"))

  bool from_python(handle source, uint32_t flags, cleanup_list* cleanup) noexcept {
    make_caster<ndarray<const double, ndim<2>, f_contig, device::cpu>> array;
    if (!array.from_python(source, flags, cleanup)) return false;
    value = nonstat::Matrix(array.value.shape(0), array.value.shape(1));
    std::copy_n(array.value.data(), array.value.size(), value.data());
    return true;
  }

  static handle from_cpp(nonstat::Matrix matrix, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    return nonstat::python::to_array(std::move(matrix)).release();
  }
};

template <>
struct type_caster<std::vector<double>> {
  NB_TYPE_CASTER(std::vector<double>, const_name("numpy.ndarray"))

  bool from_python(handle source, uint32_t flags, cleanup_list* cleanup) noexcept {
    make_caster<nonstat::python::Array<double>> array;
    if (!array.from_python(source, flags, cleanup)) return false;
    value.assign(array.value.data(), array.value.data() + array.value.size());
    return true;
  }

  static handle from_cpp(std::vector<double> values, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    return nonstat::python::to_array(std::move(values)).release();
  }
};

}  // namespace nanobind::detail

namespace nonstat::python {

using Vector = std::vector<double>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

}  // namespace nonstat::python
