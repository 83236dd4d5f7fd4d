#pragma once
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

/// Something the user should know that is not an error.
///
///     notices.push_back({"outlier", fmt::format("An outlier at {} was set aside.", when),
///                        {{"value", y}, {"expected", level}}, {.time = when}});
///
/// Code branches on `code` and reads `values`. It never searches the sentence.
///
/// A sentence, an InputError or a help text names an option between backticks, alone or with its value:
/// "use `--method arima`", "give `--period`". Each front end then spells it its own way (command/spelling.hpp).
namespace nonstat {

struct Notice {
  /// A number or a name that the sentence reports.
  struct Detail {
    std::string name;
    std::variant<double, std::string> value;

    template <class Number>
      requires std::is_arithmetic_v<Number>
    Detail(std::string name, Number number) : name(std::move(name)), value(static_cast<double>(number)) {}
    Detail(std::string name, std::string text) : name(std::move(name)), value(std::move(text)) {}
  };

  /// Where it applies, as far as that is known. The series is that of the result which holds the notice.
  struct Place {
    std::string time;  ///< As Calendar::label writes it.
    std::size_t line;  ///< Of the input file, from 1; 0 if unknown.
    std::string column;
  };

  std::string code;  ///< The kind, in snake_case. Users rely on it, and docs/notices.md lists it.
  std::string sentence;
  std::vector<Detail> values;
  Place place;

  Notice(std::string code, std::string sentence, std::vector<Detail> values = {}, Place place = {});

  /// The same kind and the same sentence.
  bool operator==(const Notice& other) const { return code == other.code && sentence == other.sentence; }
};

using Notices = std::vector<Notice>;

[[nodiscard]] std::vector<std::string> sentences_of(const Notices& notices);
[[nodiscard]] std::vector<std::string> codes_of(const Notices& notices);

}  // namespace nonstat
