#pragma once
#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <span>
#include <vector>

#include "nonstat/model/arma.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat::inline model_detail {

/// Which lags of the multiplied-out polynomials can be non-zero.
struct ArmaShape {
  using Lags = boost::container::small_vector<int, 24>;

  ArimaOrder order;
  Lags ar_lags;  ///< Ascending, from 1.
  Lags ma_lags;

  explicit ArmaShape(const ArimaOrder& orders)
      : order(orders),
        ar_lags(product_lags(orders.p, orders.seasonal_p, orders.period)),
        ma_lags(product_lags(orders.q, orders.seasonal_q, orders.period)) {}
  explicit ArmaShape(const Arma& arma)
      : ArmaShape(ArimaOrder{.p = static_cast<int>(arma.ar.size()),
                             .q = static_cast<int>(arma.ma.size()),
                             .seasonal_p = static_cast<int>(arma.seasonal_ar.size()),
                             .seasonal_q = static_cast<int>(arma.seasonal_ma.size()),
                             .period = arma.period}) {}

  [[nodiscard]] int ar_degree() const { return order.p + order.seasonal_p * order.period; }
  [[nodiscard]] int ma_degree() const { return order.q + order.seasonal_q * order.period; }
  [[nodiscard]] int degree() const { return std::max(ar_degree(), ma_degree()); }

 private:
  static Lags product_lags(int plain, int seasonal, int period) {
    Lags lags;
    for (int j = 0; j <= seasonal; ++j) {
      for (int lag = j * period; lag <= j * period + plain; ++lag) {
        if (lag > (lags.empty() ? 0 : lags.back())) lags.push_back(lag);
      }
    }
    return lags;
  }
};

/// The four factors of a flat coefficient array, whose order is ar, ma, seasonal ar, seasonal ma.
template <class T>
struct Factors {
  std::span<T> ar;
  std::span<T> ma;
  std::span<T> seasonal_ar;
  std::span<T> seasonal_ma;

  Factors(const ArimaOrder& order, T* flat)
      : ar(flat, order.p),
        ma(flat + order.p, order.q),
        seasonal_ar(flat + order.p + order.q, order.seasonal_p),
        seasonal_ma(flat + order.p + order.q + order.seasonal_p, order.seasonal_q) {}
};

inline std::vector<double> flat_coefficients(const Arma& arma) {
  std::vector<double> flat;
  for (const auto* factor : {&arma.ar, &arma.ma, &arma.seasonal_ar, &arma.seasonal_ma}) {
    flat.insert(flat.end(), factor->begin(), factor->end());
  }
  return flat;
}

/// Adds (1 + sign Σ plain[i] B^(i+1)) (1 + sign Σ seasonal[j] B^((j+1) period)) to `product`.
template <class V>
void multiply_factors(std::span<const V> plain, std::span<const V> seasonal, int period, double sign, V* product) {
  for (std::size_t j = 0; j <= seasonal.size(); ++j) {
    const V lead = j == 0 ? broadcast<V>(1) : sign * seasonal[j - 1];
    product[j * period] += lead;
    for (std::size_t i = 0; i < plain.size(); ++i) product[j * period + i + 1] += sign * lead * plain[i];
  }
}

/// One ARMA model in each lane, all of one shape: a(B) w = b(B) e, with unit variance for e.
template <class V>
struct ArmaLanes {
  const ArmaShape& shape;
  V* a;  ///< By lag, a[0] = 1, with zeros up to shape.degree() + 1.
  V* b;

  ArmaLanes(const ArmaShape& lags, const V* coefficients, Arena& arena)
      : shape(lags), a(arena.zeros<V>(2 * (lags.degree() + 2))), b(a + lags.degree() + 2) {
    const Factors<const V> factors(shape.order, coefficients);
    multiply_factors(factors.ar, factors.seasonal_ar, shape.order.period, -1, a);
    multiply_factors(factors.ma, factors.seasonal_ma, shape.order.period, 1, b);
  }

  /// The polynomial x(z) = a(z) (γ0/2 + γ1 z + γ2 z² + ...), of degree shape.degree() and followed by a zero.
  /// It solves a(z) x(1/z) + a(1/z) x(z) = b(z) b(1/z), by Euclid's algorithm in O(p²) (Tunnicliffe Wilson 1979).
  V* covariance_numerator(Arena& arena) const {
    const int p = shape.ar_degree();
    V* x = arena.zeros<V>(shape.degree() + 2);
    x[0] = broadcast<V>(1);
    for (const int high : shape.ma_lags) {
      x[high] += b[high];
      for (const int low : shape.ma_lags) {
        if (low > high) break;
        x[high - low] += b[high] * b[low];
      }
    }
    for (int k = shape.degree(); k > p; --k) {
      for (const int lag : shape.ar_lags) x[k - lag] -= x[k] * a[lag];
    }

    // Each step down lowers the degree of a by one, and leaves its reflection coefficient in the freed place.
    V* lowered = arena.uninitialised<V>(p + 1);
    std::copy_n(a, p + 1, lowered);
    for (int k = p; k > 0; --k) {
      const V inverse = 1 / lowered[0];
      const V reflection = lowered[k] * inverse;
      const V top = x[k] * inverse;
      x[k] = top;
      x[0] -= 2 * top * lowered[k];
      for (int j = 1; j < k; ++j) x[j] -= top * lowered[k - j];
      lowered[0] -= reflection * lowered[k];
      lowered[k] = reflection;
      reflect(lowered, k, reflection);
    }
    x[0] /= 2 * lowered[0];
    for (int k = 1; k <= p; ++k) {
      x[k] -= lowered[k] * x[0];
      reflect(x, k, lowered[k]);
    }
    return x;
  }

 private:
  /// c[j] -= factor c[k - j], for 0 < j < k at once.
  static void reflect(V* c, int k, V factor) {
    for (int j = 1; 2 * j <= k; ++j) {
      const V low = c[j];
      const V high = c[k - j];
      c[j] = low - factor * high;
      c[k - j] = high - factor * low;
    }
  }
};

}  // namespace nonstat::inline model_detail
