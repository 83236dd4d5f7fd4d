#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace nonstat {

/// Output that appears whole or not at all: it is written beside its path, and renamed by `commit`.
/// Standard output ("-"), devices and pipes are written directly. Every failure is an InputError that names the path.
/// If SIGPIPE is ignored, what is written to standard output after its reader has left is dropped.
class OutputFile {
 public:
  /// Refuses a path that is one of `inputs`, under any name.
  explicit OutputFile(std::string path, const std::vector<std::string>& inputs = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] bool is_terminal() const;
  void write(std::string_view text);
  void commit();

 private:
  void flush();
  void send(std::string_view text) const;
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;
  std::string temporary_;
  std::string buffer_;
  int descriptor_ = -1;
  bool terminal_ = false;
  bool standard_ = false;
};

/// Whether writing to both paths would write one file, whether it exists yet or not. "-" is standard output.
[[nodiscard]] bool are_one_output(const std::string& first, const std::string& second);

/// Replaces a file in one step. Commands pass `run.inputs.paths()` as `inputs`.
void write_file(const std::string& path, std::string_view content, const std::vector<std::string>& inputs);

/// Removes what the open OutputFiles have written so far. A signal handler may call it.
void discard_unfinished_files() noexcept;

}  // namespace nonstat
