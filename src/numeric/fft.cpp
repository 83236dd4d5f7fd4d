#include "nonstat/numeric/fft.hpp"

#include <fftw3.h>
#include <pthread.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <memory>
#include <mutex>
#include <new>

namespace nonstat {
namespace {

enum class Kind { forward, inverse, complex };
using Plan = std::shared_ptr<fftw_plan_s>;

fftw_complex* as_fftw(void* values) { return static_cast<fftw_complex*>(values); }

/// FFTW lets threads execute plans at once, but not make or destroy them. Estimated plans leave the buffers alone
/// and, unlike measured ones, give the same bits in every run. The buffers must come from FFTW's allocator.
Plan plan_for(Kind kind, std::size_t n, void* in, void* out) {
  constexpr std::size_t most_plans = 256;
  // Never destroyed, so that a thread may still transform while the process exits.
  static auto& mutex = *new std::recursive_mutex;
  // A fork waits for the planner. The child's thread is not the lock's owner, so it gets a new lock.
  [[maybe_unused]] static const int fork_handlers =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { std::construct_at(&mutex); });
  static auto& plans = *new std::map<std::pair<Kind, std::size_t>, Plan>;
  const std::scoped_lock lock(mutex);
  if (const auto found = plans.find({kind, n}); found != plans.end()) return found->second;
  if (plans.size() >= most_plans) plans.clear();

  const fftw_iodim64 shape{static_cast<std::ptrdiff_t>(n), 1, 1};
  fftw_plan plan = nullptr;
  if (kind == Kind::forward) {
    plan = fftw_plan_guru64_dft_r2c(1, &shape, 0, nullptr, static_cast<double*>(in), as_fftw(out), FFTW_ESTIMATE);
  } else if (kind == Kind::inverse) {
    plan = fftw_plan_guru64_dft_c2r(1, &shape, 0, nullptr, as_fftw(in), static_cast<double*>(out), FFTW_ESTIMATE);
  } else {
    plan = fftw_plan_guru64_dft(1, &shape, 0, nullptr, as_fftw(in), as_fftw(out), FFTW_FORWARD, FFTW_ESTIMATE);
  }
  if (plan == nullptr) throw std::bad_alloc();
  return plans[{kind, n}] = Plan(plan, [](fftw_plan done) {
           const std::scoped_lock destroying(mutex);
           fftw_destroy_plan(done);
         });
}

template <class T>
auto allocate(std::size_t n) {
  std::unique_ptr<T, decltype(&fftw_free)> memory(static_cast<T*>(fftw_malloc(sizeof(T) * n)), fftw_free);
  if (!memory) throw std::bad_alloc();
  return memory;
}

}  // namespace

std::size_t fast_fft_size(std::size_t n) {
  std::size_t best = SIZE_MAX;
  for (std::size_t size : {2, 6, 10, 18, 30, 50, 6250}) {
    while (size < n) size *= 2;
    best = std::min(best, size);
  }
  return best;
}

RealFft::RealFft(std::size_t n) : n_(n) {
  assert(n > 0);
  auto values = allocate<double>(n);
  spectrum_ = allocate<Complex>(n / 2 + 1).release();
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
  fftw_execute_dft_r2c(plan_for(Kind::forward, n_, values_, spectrum_).get(), values_, as_fftw(spectrum_));
  return spectrum();
}

std::span<double> RealFft::inverse() {
  fftw_execute_dft_c2r(plan_for(Kind::inverse, n_, spectrum_, values_).get(), as_fftw(spectrum_), values_);
  const std::span<double> values(values_, n_);
  const double scale = 1.0 / static_cast<double>(n_);
  for (double& value : values) value *= scale;
  return values;
}

ComplexFft::ComplexFft(std::size_t n) : n_(n), buffers_(allocate<Complex>(2 * n).release()) {}

ComplexFft::~ComplexFft() { fftw_free(buffers_); }

std::span<const Complex> ComplexFft::forward() {
  Complex* const out = buffers_ + n_;
  fftw_execute_dft(plan_for(Kind::complex, n_, buffers_, out).get(), as_fftw(buffers_), as_fftw(out));
  return {out, n_};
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
