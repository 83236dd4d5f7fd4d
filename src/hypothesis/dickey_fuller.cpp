#include "hypothesis/dickey_fuller.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"

namespace nonstat::inline hypothesis_detail {
namespace {

/// Factors the lower triangle in place, as far as the columns are independent. Gives how many are.
std::size_t factor_independent(Matrix& m) {
  const std::size_t n = m.rows();
  for (std::size_t j = 0; j < n; ++j) {
    const double whole = m(j, j);
    for (std::size_t k = 0; k < j; ++k) {
      const double multiple = m(j, k);
      for (std::size_t i = j; i < n; ++i) m(i, j) -= m(i, k) * multiple;
    }
    if (!(m(j, j) > 1e-12 * whole)) return j;
    const double scale = 1 / std::sqrt(m(j, j));
    for (std::size_t i = j; i < n; ++i) m(i, j) *= scale;
  }
  return n;
}

}  // namespace

double DickeyFullerFit::residual_squares() const { return std::pow(factor(response(), response()), 2); }

double DickeyFullerFit::t_ratio() const {
  return factor(response(), level()) / std::sqrt(residual_squares() / residual_df());
}

std::vector<double> DickeyFullerFit::coefficients() const {
  std::vector<double> beta(response());
  for (std::size_t j = beta.size(); j-- > 0;) {
    const double later = dot(factor.column(j).subspan(j + 1), std::span(beta).subspan(j + 1));
    beta[j] = (factor(response(), j) - later) / factor(j, j);
  }
  return beta;
}

DickeyFuller::DickeyFuller(std::vector<double> values, std::span<const double> original, Trend trend)
    : y_(std::move(values)), change_(y_.size()), terms_(static_cast<int>(trend)) {
  for (std::size_t t = 1; t < y_.size(); ++t) change_[t] = y_[t] - y_[t - 1];
  for (std::size_t begin = 0, t = 0; t <= original.size(); ++t) {
    if (t < original.size() && !std::isnan(original[t])) continue;
    if (t > begin + 1) runs_.push_back({begin, t});
    begin = t + 1;
  }
}

std::vector<Window> DickeyFuller::rows(int lags) const {
  std::vector<Window> stretches;
  for (const Window& run : runs_) {
    if (run.size() > lags + 1U) stretches.push_back({run.begin + lags + 1, run.end});
  }
  return stretches;
}

std::size_t DickeyFuller::count_rows(int lags) const {
  std::size_t count = 0;
  for (const Window& run : runs_) count += run.size() - std::min<std::size_t>(run.size(), lags + 1U);
  return count;
}

void DickeyFuller::write_row(std::size_t t, int lags, double* row) const {
  if (terms_ > 0) *row++ = 1;
  if (terms_ > 1) *row++ = time(t);
  for (int j = 1; j <= lags; ++j) *row++ = change_[t - j];
  row[0] = y_[t - 1];
  row[1] = change_[t];
}

// Over rows s..e-1, a sum at lag j + 1 is the sum at lag j with the term of row s - 1 added and that of e - 1 removed.
Matrix DickeyFuller::cross_products(int lags, int level_column, int first_lag_column) const {
  const int response = terms_ + lags + 1;
  Matrix products(response + 1, response + 1);
  const auto column = [&](int lag) { return lag == 0 ? response : first_lag_column + lag - 1; };
  const auto add = [&](int i, int j, double value) { products(std::max(i, j), std::min(i, j)) += value; };
  const double* d = change_.data();
  for (const auto [s, e] : rows(lags)) {
    const std::size_t m = e - s;
    const std::span<const double> level(&y_[s - 1], m), change(d + s, m);
    const double level_sum = sum_of(m, [&](std::size_t i) { return level[i]; });
    const double middle = (time(s) + time(e - 1)) / 2;
    add(level_column, level_column, dot(level, level));
    if (terms_ > 0) {
      add(0, 0, m);
      add(0, level_column, level_sum);
    }
    double with_time = 0, with_level = dot(level, change);
    if (terms_ > 1) {
      const double start = time(s);
      add(0, 1, m * middle);
      add(1, 1, m * (middle * middle + (1.0 * m * m - 1) / 12));
      add(1, level_column, sum_of(m, [&](int i) { return (start + i) * level[i]; }));
      with_time = time(e - 1) * y_[e - 1] - time(s - 1) * y_[s - 1] - level_sum;
    }
    for (int j = 0; j <= lags; ++j) {
      const double sum = y_[e - 1 - j] - y_[s - 1 - j], with_change = dot(change, {d + s - j, m});
      if (terms_ > 0) add(0, column(j), sum);
      if (terms_ > 1) add(1, column(j), with_time);
      add(level_column, column(j), with_level);
      with_time += sum + time(s) * d[s - 1 - j] - time(e) * d[e - 1 - j];
      with_level += with_change + y_[s - 1] * d[s - 1 - j] - y_[e - 1] * d[e - 1 - j];
      double diagonal = with_change;
      for (int i = 0; i + j <= lags; ++i) {
        add(column(i), column(i + j), diagonal);
        diagonal += d[s - 1 - i] * d[s - 1 - i - j] - d[e - 1 - i] * d[e - 1 - i - j];
      }
    }
  }
  return products;
}

int DickeyFuller::choose_lags(Criterion criterion, int most) const {
  // With gaps, each lag costs many rows.
  while (most > 0 && count_rows(most) < std::max<std::size_t>(count_rows(0) / 2, 2 * most + 4)) --most;
  if (most == 0) return 0;
  Matrix m = cross_products(most, terms_, terms_ + 1);
  const int response = terms_ + most + 1;
  const double whole = m(response, response), count = count_rows(most);
  const int usable = std::min(static_cast<int>(factor_independent(m)), response);
  const double penalty = criterion == Criterion::aic ? 2 : std::log(count);
  double squares = whole, least = INFINITY;
  int best = 0;
  for (int j = 0; j < usable; ++j) {
    squares -= m(response, j) * m(response, j);
    if (j < terms_) continue;
    if (squares <= 1e-12 * whole) return j - terms_;
    const double value = count * std::log(squares) + penalty * j;
    if (value < least) {
      least = value;
      best = j - terms_;
    }
  }
  return best;
}

DickeyFullerFit DickeyFuller::fit(int lags) const {
  const std::size_t count = count_rows(lags), needed = terms_ + lags + 5U;
  if (count < needed) {
    throw InputError(fmt::format("{} lags leave {} complete rows, but {} are needed; use fewer lags{}", lags, count,
                                 needed, runs_.size() == 1 ? "" : ", or fill the gaps"));
  }
  DickeyFullerFit fit{cross_products(lags, terms_ + lags, terms_), count, terms_, lags};
  if (factor_independent(fit.factor) < fit.factor.rows()) {
    throw InputError("the series follows exactly from its past values and a trend, so it has no noise to test");
  }
  return fit;
}

}  // namespace nonstat::inline hypothesis_detail
