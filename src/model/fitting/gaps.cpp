#include "model/fitting/gaps.hpp"

#include <algorithm>

#include "nonstat/numeric/matrix.hpp"

namespace nonstat::inline model_detail {

Gaps::Gaps(const std::vector<bool>& absent, std::span<const double> difference)
    : start_up_(difference.size() - 1), place_(absent.size(), -1) {
  for (std::size_t j = 1; j <= start_up_; ++j) {
    if (difference[j] != 0) difference_.emplace_back(j, difference[j]);
  }
  int within_reach = 0;
  for (std::size_t t = 0; t < absent.size(); ++t) {
    if (t >= start_up_) {
      in_reach_.push_back(within_reach > 0);
      observations_ += absent[t] ? 0 : 1;
    }
    within_reach += absent[t] ? 1 : 0;
    if (t >= start_up_ && absent[t - start_up_]) --within_reach;
    places_ = std::max(places_, within_reach);
  }
  // The m leave in the order in which they came, so their places form a ring.
  int count = 0;
  for (std::size_t t = 0; t < absent.size(); ++t) {
    if (absent[t]) place_[t] = count++ % std::max(1, places_);
  }
  resolve_start(static_cast<int>(std::count(absent.begin(), absent.begin() + start_up_, true)));
  observations_ -= diffuse_steps_.size();
}

int Gaps::loadings(std::size_t step, Loading* out) const {
  int count = 0;
  for (const auto& [lag, delta] : difference_) {
    const int place = place_[step + start_up_ - lag];
    if (place >= 0) out[count++] = {place, -delta};
  }
  return count;
}

void Gaps::resolve_start(int unknowns) {
  if (unknowns == 0) return;
  Matrix flat(places_, places_);  // The part of the covariance of the m that is infinite.
  for (int i = 0; i < unknowns; ++i) flat(i, i) = 1;
  std::vector<Loading> weights(places_);
  for (std::size_t step = 0; step < in_reach_.size() && unknowns > 0; ++step) {
    const std::span used(weights.data(), loadings(step, weights.data()));
    std::vector<double> covariance(places_);
    double variance = 0;
    for (const auto& [place, weight] : used) {
      for (int i = 0; i < places_; ++i) covariance[i] += weight * flat(i, place);
    }
    for (const auto& [place, weight] : used) variance += weight * covariance[place];
    const bool open = variance > 1e-8;
    if (absent(step)) {
      for (int i = 0; i < places_; ++i) flat(i, place(step)) = flat(place(step), i) = covariance[i];
      flat(place(step), place(step)) = variance;
      if (open) undetermined_steps_.push_back(step);
    } else if (open) {
      for (int i = 0; i < places_; ++i) {
        for (int j = 0; j < places_; ++j) flat(i, j) -= covariance[i] * covariance[j] / variance;
      }
      for (double& gain : covariance) gain /= variance;
      diffuse_steps_.push_back({step, std::move(covariance)});
      --unknowns;
    }
  }
}

}  // namespace nonstat::inline model_detail
