#include "nonstat/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <optional>
#include <utility>

#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

constexpr std::size_t buffer_size = 1 << 16;

std::array<std::atomic<const char*>, 16> unfinished;
std::atomic<unsigned> files_opened;

void replace_entry(const char* from, const char* to) {
  for (auto& entry : unfinished) {
    const char* expected = from;
    if (entry.compare_exchange_strong(expected, to)) return;
  }
}

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

/// The file that writing to a path would make or replace, also through a link to one that does not exist yet.
std::filesystem::path target_of(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code failed;
  for (int link = 0; link < most_links && std::filesystem::is_symlink(path, failed); ++link)
    path = path.parent_path() / std::filesystem::read_symlink(path, failed);
  const auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, failed), failed);
  return failed ? path : whole;
}

}  // namespace

bool are_one_output(const std::string& first, const std::string& second) {
  const auto status_of = [](const std::string& path) {
    struct stat status{};
    const int failed = is_standard_output(path) ? fstat(STDOUT_FILENO, &status) : stat(path.c_str(), &status);
    return failed == 0 ? std::optional(status) : std::nullopt;
  };
  const auto a = status_of(first);
  const auto b = status_of(second);
  if (!a || !b) return !a && !b && target_of(first) == target_of(second);
  const auto null = status_of("/dev/null");
  const auto same = [&](const struct stat& other) { return a->st_dev == other.st_dev && a->st_ino == other.st_ino; };
  return same(*b) && !(null && same(*null));
}

OutputFile::OutputFile(std::string path, const std::vector<std::string>& inputs) : path_(std::move(path)) {
  struct stat old{};
  const bool exists = stat(path_.c_str(), &old) == 0;
  std::error_code ignored;
  standard_ = is_standard_output(path_);
  if (standard_) {
    path_ = "standard output";
    descriptor_ = dup(STDOUT_FILENO);
  } else if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    for (const auto& input : inputs) {
      if (std::filesystem::equivalent(path_, input == "-" ? "/dev/stdin" : input, ignored)) {
        throw InputError(fmt::format("{} is an input, and writing would destroy it; choose another path", path_));
      }
    }
    if (exists && access(path_.c_str(), W_OK) != 0) fail();
    const auto target = target_of(path_);
    target_ = target;
    temporary_ = target.parent_path() / fmt::format(".nonstat-{}-{}.tmp", getpid(), files_opened++);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (descriptor_ >= 0) replace_entry(nullptr, temporary_.c_str());
    if (descriptor_ >= 0 && exists) fchmod(descriptor_, old.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
  terminal_ = isatty(descriptor_) != 0;
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  replace_entry(temporary_.c_str(), nullptr);
}

bool OutputFile::is_terminal() const { return terminal_; }

void OutputFile::fail() const {
  throw InputError(fmt::format("cannot write {}: {}", path_, std::generic_category().message(errno)));
}

void OutputFile::send(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t count = ::write(descriptor_, text.data(), text.size());
    if (count < 0 && errno == EPIPE && standard_) return;
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) text.remove_prefix(count);
  }
}

void OutputFile::flush() {
  send(buffer_);
  buffer_.clear();
}

void OutputFile::write(std::string_view text) {
  if (!terminal_ && buffer_.size() + text.size() < buffer_size) {
    buffer_ += text;
  } else {
    flush();
    send(text);
  }
}

void OutputFile::commit() {
  flush();
  if (!temporary_.empty() && fdatasync(descriptor_) != 0 && errno != EINVAL) fail();
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) fail();
}

void write_file(const std::string& path, std::string_view content, const std::vector<std::string>& inputs) {
  OutputFile file(path, inputs);
  file.write(content);
  file.commit();
}

void discard_unfinished_files() noexcept {
  for (const auto& entry : unfinished) {
    if (const char* path = entry.load()) unlink(path);
  }
}

}  // namespace nonstat
