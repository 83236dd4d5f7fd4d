#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "model/state_space/observations.hpp"
#include "model/state_space/rows.hpp"
#include "nonstat/numeric/error.hpp"
#include "numeric/log_product.hpp"

namespace nonstat::inline model_detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Durbin and Koopman (2012), sections 5.2, 5.3 and 6.4. The state's covariance is P + κ F with κ infinite, and the
/// smoother's r and N are series in 1/κ, whose later terms live only as long as F does.
///
/// In a constant model P, and then N, settle between gaps. While they are steady, a step only moves the means.
template <class V, int fixed_blocks>
class Kalman {
 public:
  Kalman(System& system, const Matrix& data, Pass pass, Arena& arena, Filtered& result)
      : system_(system),
        data_(data),
        pass_(pass),
        m_(system.states),
        rows_(m_, arena),
        observations_(system),
        result_(result) {
    rows_.load(a_, system.initial.mean.data(), 1);
    rows_.load(p_, system.initial.covariance.data(), m_);
    for (int i = 0; i < m_; ++i) unknowns_ += (rows_.at(flat_, i, i) = system.initial.diffuse[i] ? 1 : 0) > 0 ? 1 : 0;
    for (int s = 0; s < system.series; ++s) known_pz_.push_back(rows_.vector());
    if (pass == Pass::smoother) updates_.resize((data.rows() * system.series + unknowns_) * (m_ + 2));
  }

  void filter() {
    for (std::size_t t = 0; t < data_.rows(); ++t) {
      const Affine map = system_.observation(t, state());
      observations_.set(map, data_, t);
      const bool whole = constant_ && unknowns_ == 0 && observations_.count() == system_.series;
      steady_ = settled(p_, whole, t);
      if (pass_ == Pass::smoother) was_steady_.push_back(steady_);
      if (pass_ == Pass::filter) predict_observations(map, t);
      if (pass_ == Pass::smoother) keep_state(t);
      for (int i = 0; i < observations_.count(); ++i) update(i);
      if (pass_ == Pass::filter) keep_state(t);
      if (t + 1 < data_.rows()) advance(t);
    }
    result_.states.log_likelihood -= determinant_.value() / 2;
  }

  void smooth() {
    if (unknowns_ > 0) throw InputError("the data leave a diffuse state undetermined; give it a prior, or drop it");
    steady_ = false;
    regular_steps_ = 0;
    for (std::size_t t = data_.rows(); t-- > 0;) {
      const bool diffuse = t * m_ * m_ < flats_.size();
      steady_ = settled(n_[0], was_steady_[t], t);
      // Steady steps have every series, and so the same designs.
      if (!steady_) observations_.set(system_.observation(t, {}), data_, t);
      for (int i = observations_.count(); i-- > 0;) undo_update(i, diffuse);
      write_smoothed(t, diffuse);
      if (t == 0) break;
      if (t + 1 == data_.rows() || !constant_transition_) {
        rows_.set_transition(system_.transition(t - 1, {}).matrix, true);
      }
      for (int term = 0; term < (diffuse ? 2 : 1); ++term) rows_.transform(r_[term]);
      for (int term = 0; term < terms_of_n(diffuse); ++term) rows_.sandwich(n_[term]);
    }
  }

 private:
  std::span<const double> state() { return {scalars(a_), static_cast<std::size_t>(m_)}; }

  /// Whether the matrix has stopped changing over a run of regular steps. Two of every 16 steps are compared.
  bool settled(V* matrix, bool regular, std::size_t t) {
    regular_steps_ = regular ? regular_steps_ + 1 : 0;
    if (!regular || steady_) return regular;
    return t % 16 < 2 && rows_.unchanged(matrix, last_) && regular_steps_ > 16;
  }

  [[nodiscard]] int terms_of_n(bool diffuse) const { return diffuse ? 3 : steady_ ? 0 : 1; }

  /// z'F z, with F z left in `flat_z_`, or zero if it is only what rounding left of the parts of F now resolved.
  double flat_variance() {
    if (unknowns_ == 0) return 0;
    rows_.multiply(flat_z_, flat_, z_);
    double size = 0;
    for (int i = 0; i < m_; ++i)
      size += std::pow(scalars(z_)[i], 2) * (flat_peak_[i] = std::max(flat_peak_[i], rows_.at(flat_, i, i)));
    const double variance = rows_.dot(z_, flat_z_);
    return variance > 1e-11 * size ? variance : 0;
  }

  void predict_observations(const Affine& map, std::size_t t) {
    const int p = system_.series;
    for (int s = 0; s < p; ++s) {
      for (int j = 0; j < m_; ++j) scalars(z_)[j] = map.matrix[j * p + s];
      rows_.multiply(pz_, p_, z_);
      result_.predictions(t, s) = rows_.dot(z_, a_) + (map.offset.empty() ? 0 : map.offset[s]);
      result_.prediction_variances(t, s) =
          flat_variance() > 0 ? infinity : rows_.dot(z_, pz_) + system_.observation_noise.at(t)[s * p + s];
    }
  }

  void keep_state(std::size_t t) {
    rows_.store(result_.states.mean.column(t).data(), a_, 1);
    double* covariance = result_.states.covariance.column(t).data();
    if (steady_) return void(std::copy_n(covariance - m_ * m_, m_ * m_, covariance));
    rows_.store(covariance, p_, m_);
    if (unknowns_ == 0) return;
    if (pass_ == Pass::smoother) {
      flats_.resize(flats_.size() + m_ * m_);
      return rows_.store(&flats_[flats_.size() - m_ * m_], flat_, m_);
    }
    for (int i = 0; i < m_; ++i) {
      if (rows_.at(flat_, i, i) > 1e-11 * flat_peak_[i]) covariance[i * m_ + i] = infinity;
    }
  }

  /// The smoother's record of an update is a stack of vectors, each followed by two numbers.
  void push(V* vector, double first, double second) {
    if (pass_ != Pass::smoother) return;
    rows_.store(&updates_[top_], vector, 1);
    updates_[top_ + m_] = first;
    updates_[top_ + m_ + 1] = second;
    top_ += m_ + 2;
  }
  std::pair<double, double> pop(V* vector) {
    top_ -= m_ + 2;
    rows_.load(vector, &updates_[top_], 1);
    return {updates_[top_ + m_], updates_[top_ + m_ + 1]};
  }

  void update(int i) {
    rows_.load(z_, observations_.design(i), 1);
    if (steady_) {
      rows_.assign(pz_, 1, known_pz_[i]);
    } else {
      rows_.multiply(pz_, p_, z_);
      rows_.assign(known_pz_[i], 1, pz_);
    }
    const double error = observations_.value(i) - rows_.dot(z_, a_);
    const double variance = rows_.dot(z_, pz_) + observations_.variance(i);
    const double flat = flat_variance();
    // An observation that the state already fixes exactly adds nothing.
    const double inverse = flat > 0 ? 1 / flat : variance > 0 ? 1 / variance : 0;
    rows_.assign(gain_, inverse, flat > 0 ? flat_z_ : pz_);
    rows_.add(a_, error, gain_);
    if (flat > 0) {
      rows_.add_around(p_, gain_, pz_, variance);
      rows_.add_outer(flat_, -1, gain_, flat_z_);
      --unknowns_;
      rows_.add(pz_, -variance, gain_);
      rows_.assign(pz_, inverse, pz_);
      push(pz_, variance, 0);
    } else if (!steady_) {
      rows_.add_outer(p_, -1, gain_, pz_);
    }
    push(gain_, error * inverse, flat > 0 ? -inverse : inverse);
    if (inverse == 0) return;
    double& log_likelihood = result_.states.log_likelihood;
    log_likelihood -= (std::log(2 * std::numbers::pi) + (flat > 0 ? 0 : error * error * inverse)) / 2;
    determinant_.multiply(flat > 0 ? flat : variance);
    log_likelihood -= determinant_.take_sum() / 2;
  }

  void advance(std::size_t t) {
    const Affine map = system_.transition(t, state());
    if (t == 0 || !constant_transition_) rows_.set_transition(map.matrix, false);
    if (t == 0 || system_.state_noise.steps() > 1) rows_.load(q_, system_.state_noise.at(t).data(), m_);
    rows_.transform(a_);
    for (std::size_t j = 0; j < map.offset.size(); ++j) scalars(a_)[j] += map.offset[j];
    if (steady_) return;
    rows_.sandwich(p_);
    for (int i = 0; i < m_; ++i) rows_.add(rows_.row(p_, i), 1, rows_.row(q_, i));
    if (unknowns_ > 0) rows_.sandwich(flat_);
  }

  /// N = L'N L + c z z' and r = L'r + c z, for L = I - gain z'.
  void pass_back_matrix(V* n, double c) {
    rows_.multiply(pz_, n, gain_);
    rows_.add_around(n, z_, pz_, c + rows_.dot(gain_, pz_));
  }
  void pass_back_vector(V* r, double c) { rows_.add(r, c - rows_.dot(gain_, r), z_); }

  void undo_update(int i, bool diffuse) {
    rows_.load(z_, observations_.design(i), 1);
    const auto [weighted_error, inverse] = pop(gain_);
    if (inverse >= 0) {
      for (int term = 0; term < (diffuse ? 2 : 1); ++term) pass_back_vector(r_[term], term == 0 ? weighted_error : 0);
      for (int term = 0; term < terms_of_n(diffuse); ++term) pass_back_matrix(n_[term], term == 0 ? inverse : 0);
      return;
    }
    // The gain has a term in 1/κ, through which each term of r and N feeds the next.
    V* next_gain = flat_z_;
    const double variance = pop(next_gain).first;
    pass_back_vector(r_[1], weighted_error - rows_.dot(next_gain, r_[0]));
    pass_back_vector(r_[0], 0);
    rows_.multiply(a_, n_[0], next_gain);
    const double own[] = {-inverse, rows_.dot(next_gain, a_) - variance * inverse * inverse};
    for (int term = 2; term > 0; --term) {
      pass_back_matrix(n_[term], own[term - 1]);
      rows_.multiply(a_, n_[term - 1], next_gain);
      rows_.add_around(n_[term], z_, a_, 2 * rows_.dot(gain_, a_));
    }
    pass_back_matrix(n_[0], 0);
  }

  void write_smoothed(std::size_t t, bool diffuse) {
    double* mean = result_.states.mean.column(t).data();
    double* covariance = result_.states.covariance.column(t).data();
    rows_.load(a_, mean, 1);
    if (!steady_) rows_.load(p_, covariance, m_);
    rows_.multiply(pz_, p_, r_[0]);
    rows_.add(a_, 1, pz_);
    if (steady_) {
      std::copy_n(covariance + m_ * m_, m_ * m_, covariance);
      return rows_.store(mean, a_, 1);
    }
    V* smoothed = q_;
    for (int i = 0; i < m_; ++i) rows_.assign(rows_.row(smoothed, i), 1, rows_.row(p_, i));
    rows_.subtract_product(smoothed, p_, n_[0], p_);
    if (diffuse) {
      rows_.load(flat_, &flats_[t * m_ * m_], m_);
      rows_.multiply(pz_, flat_, r_[1]);
      rows_.add(a_, 1, pz_);
      rows_.subtract_product(smoothed, flat_, n_[1], p_);
      rows_.subtract_product(smoothed, p_, n_[1], flat_);
      rows_.subtract_product(smoothed, flat_, n_[2], flat_);
    }
    rows_.store(mean, a_, 1);
    rows_.store(covariance, smoothed, m_);
  }

  System& system_;
  const Matrix& data_;
  Pass pass_;
  int m_;
  Rows<V, fixed_blocks> rows_;
  Observations observations_;
  Filtered& result_;
  bool constant_ = system_.constant(), constant_transition_ = system_.constant_transition();
  V* a_ = rows_.vector();
  V* z_ = rows_.vector();
  V* pz_ = rows_.vector();
  V* flat_z_ = rows_.vector();
  V* gain_ = rows_.vector();
  V* p_ = rows_.matrix();
  V* flat_ = rows_.matrix();
  V* q_ = rows_.matrix();
  V* r_[2] = {rows_.vector(), rows_.vector()};
  V* n_[3] = {rows_.matrix(), rows_.matrix(), rows_.matrix()};
  V* last_ = rows_.matrix();
  std::vector<V*> known_pz_;  ///< Of each series, in the last step that was not steady.
  bool steady_ = false;
  std::size_t regular_steps_ = 0;
  std::vector<bool> was_steady_;
  int unknowns_ = 0;  ///< The rank of F.
  std::vector<double> flat_peak_ = std::vector<double>(m_);
  LogProduct determinant_{1e30};
  std::vector<double> updates_;
  std::size_t top_ = 0;
  std::vector<double> flats_;  ///< F at each step of the diffuse phase.
};

template <class V, int fixed_blocks>
void run(System& system, const Matrix& data, Pass pass, Filtered& result) {
  Arena arena;
  Kalman<V, fixed_blocks> kalman(system, data, pass, arena, result);
  kalman.filter();
  if (pass == Pass::smoother) kalman.smooth();
}

}  // namespace

Filtered run_kalman(System& system, const Matrix& data, Pass pass) {
  const std::size_t n = data.rows();
  const std::size_t m = system.states;
  if (data.columns() != static_cast<std::size_t>(system.series)) {
    throw InputError(
        fmt::format("the data have {} columns, and the model has {} series", data.columns(), system.series));
  }
  Filtered result;
  if (pass != Pass::likelihood) result.states = {Matrix(m, n), Matrix(m * m, n)};
  if (pass == Pass::filter) result.predictions = result.prediction_variances = Matrix(n, data.columns());
  const FlushDenormals flush;
  run_on_lanes(system.states, [&]<class V>() {
    system.states <= width_of<V> ? run<V, 1>(system, data, pass, result) : run<V, 0>(system, data, pass, result);
  });
  return result;
}

}  // namespace nonstat::inline model_detail
