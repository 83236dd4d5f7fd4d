#include "forecast/rule.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "nonstat/numeric/sums.hpp"
#include "numeric/exponential.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat::forecast_detail {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr unsigned char stored[] =
#include "rule.bin.inc"
    ;

constexpr int panel = 64;  ///< The outputs that are computed together: four of the widest vectors.
constexpr int middle = median_knot;

struct alignas(64) Panel {
  float values[panel];
};

struct Layer {
  int inputs;
  int outputs;  ///< Rounded up to whole panels.
  std::vector<float> biases;
  std::vector<Panel> weights;  ///< By panel of outputs, then by input.
};

/// tools/rule/network.py gives the format.
struct Network {
  std::vector<float> means, scales;
  std::vector<Layer> layers;

  Network() {
    const auto sizes = read<std::int32_t>(2);
    if (sizes[0] != feature_count) throw std::logic_error("the rule was trained on other features; train it again");
    means = read<float>(feature_count);
    scales = read<float>(feature_count);
    for (int i = 0; i < sizes[1]; ++i) layers.push_back(read_layer());
  }

 private:
  template <class T>
  std::vector<T> read(std::size_t count) {
    std::vector<T> values(count);
    std::memcpy(values.data(), next_, count * sizeof(T));
    next_ += count * sizeof(T);
    return values;
  }

  Layer read_layer() {
    const auto sizes = read<std::int32_t>(2);
    const int inputs = sizes[0], outputs = sizes[1], panels = (outputs + panel - 1) / panel;
    Layer layer{inputs, panels * panel, read<float>(outputs), std::vector<Panel>(panels * inputs)};
    layer.biases.resize(layer.outputs);
    const auto units = read<float>(outputs);
    for (int first = 0; first < outputs; first += panel) {
      for (int i = 0; i < inputs; ++i) {
        const auto* bytes = reinterpret_cast<const std::int8_t*>(next_) + i * outputs + first;
        float* __restrict to = layer.weights[first / panel * inputs + i].values;
        for (int j = 0; j < std::min(panel, outputs - first); ++j)
          to[j] = units[first + j] * static_cast<float>(bytes[j]);
      }
    }
    next_ += inputs * outputs;
    return layer;
  }

  const unsigned char* next_ = stored;
};

/// out = biases + in × weights, for so many rows and so many vectors of outputs, which all stay in registers.
template <class F, int rows, int vectors>
void multiply_block(const float* in, int inputs, const float* weights, const float* biases, float* out, int outputs) {
  constexpr int width = sizeof(F) / sizeof(float);
  F sums[rows][vectors];
#pragma GCC unroll 24
  for (int k = 0; k < rows * vectors; ++k)
    std::memcpy(&sums[k / vectors][k % vectors], biases + k % vectors * width, sizeof(F));
  for (int i = 0; i < inputs; ++i) {
    const F* own = reinterpret_cast<const F*>(weights + i * panel);
#pragma GCC unroll 24
    for (int k = 0; k < rows * vectors; ++k)
      sums[k / vectors][k % vectors] += in[k / vectors * inputs + i] * own[k % vectors];
  }
#pragma GCC unroll 24
  for (int k = 0; k < rows * vectors; ++k)
    std::memcpy(out + k / vectors * outputs + k % vectors * width, &sums[k / vectors][k % vectors], sizeof(F));
}

template <class V>
struct FloatLanes {
  using Type [[gnu::vector_size(sizeof(V)), gnu::may_alias]] = float;
};

std::vector<float> multiply(const Layer& layer, const std::vector<float>& in) {
  const int count = static_cast<int>(in.size()) / layer.inputs;
  std::vector<float> out(count * layer.outputs);
  run_on_lanes(8, [&]<class V>() {
    using F = FloatLanes<V>::Type;
    constexpr int width = 2 * width_of<V>, vectors = width == 16 ? 4 : 2;
    for (int first = 0; first < layer.outputs; first += vectors * width) {
      const float* weights = layer.weights[first / panel * layer.inputs].values + first % panel;
      int row = 0;
      const auto take = [&]<int rows>() {
        for (; row + rows <= count; row += rows) {
          multiply_block<F, rows, vectors>(&in[row * layer.inputs], layer.inputs, weights, &layer.biases[first],
                                           &out[row * layer.outputs + first], layer.outputs);
        }
      };
      take.template operator()<6>();
      take.template operator()<2>();
      take.template operator()<1>();
    }
  });
  return out;
}

/// The inverse of 3 asinh(x / 3), the scale on which the rule sees values.
double stretched(double x) {
  const double power = std::exp(std::clamp(x, -40.0, 40.0) / 3);
  return 1.5 * (power - 1 / power);
}

/// The outputs are a score for each predictor, a multiple of each block of features to add to those, a shift of the
/// median, and the logarithms of the gaps between quantiles.
Verdict verdict_of(const float* row, const float* outputs) {
  const float *multiples = outputs + predictor_count, shift = multiples[predictor_blocks],
              *gaps = multiples + predictor_blocks + 1;
  std::array<float, predictor_count> scores;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const float *errors = row + predictor_count, *biases = row + (1 + recent_bias) * predictor_count;
  for (int k = 0; k < predictor_count; ++k) {
    float sum = multiples[0] * std::abs(row[k]) / 8 + multiples[1 + recent_bias] * std::abs(biases[k]) / 2;
    for (int record = 0; record < recent_bias; ++record)
      sum += multiples[1 + record] * errors[record * predictor_count + k];
    scores[k] = outputs[k] + 2 * sum - (errors[k] < skipped_error ? 0 : 1e4F);
  }
  Verdict verdict;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const float best = std::ranges::max(scores);
  std::ranges::transform(scores, verdict.weights.begin(), [&](float score) { return best - score; });
  decay_in_place(verdict.weights);
  const double total = sum_of(predictor_count, [&](std::size_t k) { return verdict.weights[k]; });
  for (double& weight : verdict.weights) weight /= total;
  const double mean = sum_of(predictor_count, [&](std::size_t k) { return verdict.weights[k] * row[k]; });

  const double median = verdict.quantiles[middle] = stretched(mean + shift / 2);
  const auto gap = [&](int i) { return std::exp(std::clamp<double>(gaps[i], -12, 9)); };
  double below = 0, above = 0;
  for (int i = 1; i <= middle; ++i) {
    verdict.quantiles[middle - i] = median - (below += gap(middle - i));
    verdict.quantiles[middle + i] = median + (above += gap(middle + i - 1));
  }
  return verdict;
}

}  // namespace

void apply_rule(std::span<const float> rows, std::span<Verdict> verdicts) {
  static const Network network;
  std::vector<float> hidden(rows.size());
  for (std::size_t begin = 0; begin < rows.size(); begin += feature_count) {
    for (int i = 0; i < feature_count; ++i)
      hidden[begin + i] = (rows[begin + i] - network.means[i]) * network.scales[i];
  }
  hidden = multiply(network.layers.front(), hidden);
  for (float& value : hidden) value = std::max(value, 0.0F);
  for (const Layer& layer : std::span(network.layers).subspan(1, network.layers.size() - 2)) {
    const std::vector<float> added = multiply(layer, hidden);
    for (std::size_t i = 0; i < hidden.size(); ++i) hidden[i] += std::max(added[i], 0.0F);
  }
  const Layer& last = network.layers.back();
  const std::vector<float> outputs = multiply(last, hidden);
  for (std::size_t i = 0; i < verdicts.size(); ++i)
    verdicts[i] = verdict_of(&rows[i * feature_count], &outputs[i * last.outputs]);
}

}  // namespace nonstat::forecast_detail
