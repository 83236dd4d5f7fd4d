#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "nonstat/io/document.hpp"

/// Pictures of a command's documents, which must have their evidence.
namespace nonstat {

/// A plot shows no more series of a panel than this.
inline constexpr std::size_t most_plotted_series = 6;

[[nodiscard]] bool can_plot(std::string_view command);

/// One SVG file, light or dark as its viewer prefers.
[[nodiscard]] std::string plot_svg(std::string_view command, std::span<const Document> documents);

/// The recent history and the forecast in Braille dots, `width` characters wide. Empty if the document has none.
[[nodiscard]] std::string terminal_chart(const Document& document, std::size_t width, bool colour);

}  // namespace nonstat
