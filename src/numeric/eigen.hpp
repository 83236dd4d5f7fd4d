#pragma once
#include <Eigen/Core>
#include <span>
#include <vector>

#include "nonstat/numeric/matrix.hpp"

/// Views and copies between the interface types and Eigen's.
namespace nonstat::inline numeric_detail {

inline Eigen::Map<Eigen::MatrixXd> view(Matrix& m) {
  return {m.data(), static_cast<Eigen::Index>(m.rows()), static_cast<Eigen::Index>(m.columns())};
}
inline Eigen::Map<const Eigen::MatrixXd> view(const Matrix& m) {
  return {m.data(), static_cast<Eigen::Index>(m.rows()), static_cast<Eigen::Index>(m.columns())};
}
inline Eigen::Map<const Eigen::VectorXd> view(std::span<const double> v) {
  return {v.data(), static_cast<Eigen::Index>(v.size())};
}
inline Eigen::Map<Eigen::VectorXd> mutable_view(std::span<double> v) {
  return {v.data(), static_cast<Eigen::Index>(v.size())};
}

inline Matrix to_matrix(const Eigen::Ref<const Eigen::MatrixXd>& m) {
  Matrix copy(m.rows(), m.cols());
  view(copy) = m;
  return copy;
}
inline std::vector<double> to_vector(const Eigen::Ref<const Eigen::VectorXd>& v) { return {v.begin(), v.end()}; }

}  // namespace nonstat::inline numeric_detail
