#include "nonstat/numeric/fft.hpp"

#include <fftw3.h>
#include <pthread.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <numbers>
#include <utility>

#include "nonstat/numeric/memory.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat {
namespace {

fftw_complex* as_fftw(void* values) { return static_cast<fftw_complex*>(values); }

/// FFTW lets threads execute plans at once, but not make or destroy them.
std::recursive_mutex& planner_lock() {
  // Never destroyed, so that a thread may still transform while the process exits.
  static auto& mutex = *new std::recursive_mutex;
  // A fork waits for the planner. The child's thread is not the lock's owner, so it gets a new lock.
  [[maybe_unused]] static const int fork_handlers =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { std::construct_at(&mutex); });
  return mutex;
}

template <class T>
auto allocate(std::size_t n) {
  std::unique_ptr<T, decltype(&fftw_free)> memory(static_cast<T*>(fftw_malloc(sizeof(T) * n)), fftw_free);
  if (!memory) throw std::bad_alloc();
  expect_full_use(memory.get(), sizeof(T) * n);
  return memory;
}

/// -i exp(-πik/m) / 2 for k = 0 to m/2, each the product of a coarse and a fine turn.
std::vector<Complex> twiddles_for(std::size_t m) {
  constexpr std::size_t fine = 64;
  const auto turn = [m](std::size_t k) { return std::polar(1.0, -std::numbers::pi * k / m); };
  std::vector<Complex> twiddles(m / 2 + 1);
  Complex coarse;
  for (std::size_t k = 0; k < twiddles.size(); ++k) {
    if (k % fine == 0) coarse = turn(k);
    twiddles[k] = k < fine ? Complex(0, -0.5) * turn(k) : coarse * twiddles[k % fine];
  }
  return twiddles;
}

/// Lane i of the result is lane (i & Kept) ^ Flipped of x.
template <int Kept, int Flipped, class V>
V shuffled(V x) {
  return [x]<int... I>(std::integer_sequence<int, I...>) {
    return __builtin_shufflevector(x, x, ((I & Kept) ^ Flipped)...);
  }(std::make_integer_sequence<int, width_of<V>>());
}

/// One step of `untangle` on the complex numbers at `low` and, in reverse order, those at `high`.
template <class V>
void butterfly(double* low, double* high, const double* twiddle, bool back, double scale) {
  constexpr int reverse = width_of<V> - 2;
  constexpr std::array<double, 8> signs{1, -1, 1, -1, 1, -1, 1, -1};
  const V conjugate = load<V>(signs.data()), t = load<V>(twiddle);
  const V first = load<V>(low) * scale, second = shuffled<~0, reverse>(load<V>(high)) * scale;
  const V a = back ? second : first, b = (back ? first : second) * conjugate;
  const V mean = (a + b) * 0.5, gap = a - b;
  const V turned = shuffled<~1, 0>(t) * gap - shuffled<~1, 1>(t) * shuffled<~0, 1>(gap) * conjugate;
  store(low, mean + turned);
  store(high, shuffled<~0, reverse>((mean - turned) * conjugate));
}

/// Turns Z[0..m], the transform of 2m real values taken in pairs, into theirs: with A = Z[k] and B = conj Z[m - k],
/// X[k] = (A + B)/2 + twiddle[k] (A - B). Going `back` gives Z in reverse order, so that a forward transform inverts.
void untangle(std::span<Complex> spectrum, std::span<const Complex> twiddles, bool back) {
  const std::size_t m = spectrum.size() - 1;
  const double scale = back ? 1.0 / static_cast<double>(m) : 1;
  auto* z = reinterpret_cast<double*>(spectrum.data());
  const auto* t = reinterpret_cast<const double*>(twiddles.data());
  run_on_lanes(8, [=]<class V>() {
    constexpr std::size_t width = width_of<V>;
    std::size_t i = 0;
    for (; i + width <= m; i += width) butterfly<V>(z + i, z + 2 * m + 2 - i - width, t + i, back, scale);
    for (; i <= m; i += 2) butterfly<Lanes2>(z + i, z + 2 * m - i, t + i, back, scale);
  });
}

}  // namespace

/// A forward complex transform. FFTW's real transforms are no quicker, and take 2 to 100 ms to plan where this takes
/// 0.1 to 1. Estimated plans leave the buffers alone and, unlike measured ones, give the same bits in every run.
struct FftPlan {
  FftPlan(std::size_t n, bool for_pairs, void* in, void* out)
      : twiddles(for_pairs ? twiddles_for(n) : std::vector<Complex>()) {
    const fftw_iodim64 shape{static_cast<std::ptrdiff_t>(n), 1, 1};
    plan = fftw_plan_guru64_dft(1, &shape, 0, nullptr, as_fftw(in), as_fftw(out), FFTW_FORWARD, FFTW_ESTIMATE);
    if (plan == nullptr) throw std::bad_alloc();
  }
  FftPlan(const FftPlan&) = delete;
  FftPlan& operator=(const FftPlan&) = delete;
  ~FftPlan() {
    const std::scoped_lock lock(planner_lock());
    fftw_destroy_plan(plan);
  }

  /// Every pair of buffers must be aligned as by FFTW's allocator.
  static std::shared_ptr<const FftPlan> shared(std::size_t n, bool for_pairs, void* in, void* out) {
    constexpr std::size_t most_plans = 256;
    const std::scoped_lock lock(planner_lock());
    static auto& plans = *new std::map<std::pair<std::size_t, bool>, std::shared_ptr<const FftPlan>>;
    if (const auto found = plans.find({n, for_pairs}); found != plans.end()) return found->second;
    if (plans.size() >= most_plans) plans.clear();
    return plans[{n, for_pairs}] = std::make_shared<const FftPlan>(n, for_pairs, in, out);
  }

  void execute(void* in, void* out) const { fftw_execute_dft(plan, as_fftw(in), as_fftw(out)); }

  std::vector<Complex> twiddles;
  fftw_plan plan;
};

std::size_t fast_fft_size(std::size_t n) {
  std::size_t best = SIZE_MAX;
  for (std::size_t size : {2, 6, 10, 18, 30, 50, 6250}) {
    while (size < n) size *= 2;
    best = std::min(best, size);
  }
  return best;
}

// An even number of values is transformed in pairs, and an odd number as complex numbers.
RealFft::RealFft(std::size_t n) : n_(n) {
  assert(n > 0);
  const std::size_t count = n % 2 == 0 ? n / 2 : n;
  auto values = allocate<double>(2 * count);
  auto spectrum = allocate<Complex>(count + 1);
  plan_ = FftPlan::shared(count, count < n, values.get(), spectrum.get());
  spectrum_ = spectrum.release();
  values_ = values.release();
}

RealFft::~RealFft() {
  fftw_free(values_);
  fftw_free(spectrum_);
}

std::span<Complex> RealFft::forward(std::span<const double> values) {
  assert(values.size() <= n_);
  if (values.data() != values_) std::ranges::copy(values, values_);
  std::fill(values_ + values.size(), values_ + n_, 0.0);
  for (std::size_t t = n_ % 2 == 0 ? 0 : n_; t-- > 0;) values_[2 * t] = values_[t], values_[2 * t + 1] = 0;
  plan_->execute(values_, spectrum_);
  if (n_ % 2 == 0) {
    spectrum_[n_ / 2] = spectrum_[0];
    untangle(spectrum(), plan_->twiddles, false);
  }
  return spectrum();
}

std::span<double> RealFft::inverse() {
  spectrum_[0].imag(0);
  if (n_ % 2 == 0) {
    spectrum_[n_ / 2].imag(0);
    untangle(spectrum(), plan_->twiddles, true);
    plan_->execute(spectrum_, values_);
  } else {
    for (std::size_t k = 1; k <= n_ / 2; ++k) spectrum_[n_ - k] = std::exchange(spectrum_[k], std::conj(spectrum_[k]));
    plan_->execute(spectrum_, values_);
    for (std::size_t t = 0; t < n_; ++t) values_[t] = values_[2 * t] / static_cast<double>(n_);
  }
  return {values_, n_};
}

ComplexFft::ComplexFft(std::size_t n) : n_(n) {
  auto buffers = allocate<Complex>(2 * n);
  plan_ = FftPlan::shared(n, false, buffers.get(), buffers.get() + n);
  buffers_ = buffers.release();
}

ComplexFft::~ComplexFft() { fftw_free(buffers_); }

std::span<const Complex> ComplexFft::forward() {
  plan_->execute(buffers_, buffers_ + n_);
  return {buffers_ + n_, n_};
}

std::vector<Complex> real_fft(std::span<const double> values, std::size_t n) {
  RealFft fft(n);
  const auto spectrum = fft.forward(values);
  return {spectrum.begin(), spectrum.end()};
}

std::vector<double> inverse_real_fft(std::span<const Complex> spectrum, std::size_t n) {
  assert(spectrum.size() == n / 2 + 1);
  RealFft fft(n);
  std::ranges::copy(spectrum, fft.spectrum().begin());
  const auto values = fft.inverse();
  return {values.begin(), values.end()};
}

std::vector<Complex> complex_fft(std::span<const Complex> values) {
  const std::size_t n = values.size();
  if (n == 0) return {};
  ComplexFft fft(n);
  std::ranges::copy(values, fft.input().begin());
  const auto spectrum = fft.forward();
  return {spectrum.begin(), spectrum.end()};
}

std::vector<double> convolve(std::span<const double> a, std::span<const double> b) {
  if (a.empty() || b.empty()) return {};
  if (a.size() > b.size()) std::swap(a, b);
  const std::size_t n = a.size() + b.size() - 1;
  constexpr std::ptrdiff_t most_direct_terms = 64;
  if (std::ranges::count_if(a, [](double x) { return x != 0; }) <= most_direct_terms) {
    std::vector<double> product(n);
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (a[i] == 0) continue;
      for (std::size_t j = 0; j < b.size(); ++j) product[i + j] += a[i] * b[j];
    }
    return product;
  }
  RealFft fft(fast_fft_size(n));
  const auto first = fft.forward(a);
  const std::vector<Complex> kept(first.begin(), first.end());
  const auto second = fft.forward(b);
  for (std::size_t k = 0; k < kept.size(); ++k) second[k] *= kept[k];
  const auto product = fft.inverse().first(n);
  return {product.begin(), product.end()};
}

}  // namespace nonstat
