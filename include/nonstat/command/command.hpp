#pragma once
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nonstat/command/arguments.hpp"
#include "nonstat/command/spelling.hpp"
#include "nonstat/io/document.hpp"
#include "nonstat/numeric/threads.hpp"
#include "nonstat/series/series.hpp"

/// The commands, described once for both front ends: options in, documents out.
namespace nonstat {

/// What a command asks of its series beyond the options that every command has.
struct PanelNeeds {
  bool uneven_times = false;  ///< Accept times that follow no grid.
  /// Further columns, by name or number. They follow those of --regressors in Series::regressors.
  std::vector<std::string> columns;
  bool rows_as_given = false;  ///< Keep leading gaps, and accept a series with regressors and no value.
};

/// Where a command's data come from: files for the command line, frames and arrays for Python.
class Inputs {
 public:
  virtual ~Inputs() = default;
  /// The main input as series.
  virtual Panel panel(const Arguments& arguments, const PanelNeeds& needs) = 0;
  /// The input that `option` names, or the main one for "", as columns of numbers or of text.
  virtual Table table(const Arguments& arguments, std::string_view option) = 0;
  /// False if the main input is optional and was left out.
  [[nodiscard]] virtual bool given() const { return true; }
  /// The files that data come from, which no output may replace.
  [[nodiscard]] virtual std::vector<std::string> paths() const { return {}; }
  /// The text of a model file that is held in memory, and stands for the file of --from.
  [[nodiscard]] virtual std::optional<std::string_view> saved_models() const { return std::nullopt; }
};

/// Text that is made only if it is used.
struct LazyText {
  std::function<std::string()> make;

  operator std::string() const { return make(); }
};

inline constexpr int most_threads = 4096;

/// One run of a command.
struct Run {
  Arguments arguments;
  Inputs& inputs;
  Execution execution;
  bool wants_evidence = false;
  std::function<void(Document&&)> emit;       ///< Takes the results, in order.
  std::function<void(const Notice&)> notify;  ///< Takes notices that belong to no one series.
  /// If set, takes the text of the model file, whether or not --save writes it.
  std::function<void(LazyText)> keep_models = nullptr;
  /// How documents name options. The front end applies it to the errors that it catches and to what `notify` gets.
  Spelling spell = spell_as_flags;
};

enum class InputKind { series, table, none };

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;  ///< Whole command lines.
  InputKind input = InputKind::series;
  bool input_optional = false;
  std::optional<Option> subject;  ///< A word before the file, such as the name of a test.
  std::vector<Option> options;    ///< Besides those that every command has.
  bool one_object = false;        ///< Its JSON is one object, not an array with one for each series.
  bool prose = false;             ///< It prints words by default, on a terminal or not.
  std::function<void(Run&)> run;
};

/// Checks the arguments against the command's options, and fills in their defaults. Throws UsageError.
void check_arguments(const Command& command, Arguments& arguments);

/// Checks the arguments, runs the command, and draws its results if --plot asks for that.
void run_command(const Command& command, Run& run);

/// Spells the options that its notices and its failure name.
void spell_options(Document& document, Spelling spell);

/// How a command gives a result: spelt for the front end, and then emitted.
void emit_result(Run& run, Document&& document);

/// Every command, by name.
[[nodiscard]] const std::vector<Command>& commands();

/// The options that a command has besides its own, in both front ends.
[[nodiscard]] std::vector<Option> common_options(const Command& command);

}  // namespace nonstat
