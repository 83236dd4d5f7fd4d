#include "nonstat/io/reader.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "io/rows.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat {
namespace {

constexpr std::size_t head_size = 1 << 16;
constexpr std::string_view zip_signature = "PK\x03\x04";
constexpr std::string_view gzip_signature = "\x1f\x8b";

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw UsageError(
        fmt::format("`--encoding` has {}; give a name that iconv -l lists, such as latin1", quote(encoding)));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::size_t room = 4 * bytes.size();
  const auto text = std::make_unique_for_overwrite<char[]>(room);
  char* in = const_cast<char*>(bytes.data());
  char* out = text.get();
  std::size_t left = bytes.size();
  // The second call gives up a last letter that was held back in case an accent followed, as in CP1255 and CP1258.
  constexpr auto failed = static_cast<std::size_t>(-1);
  if (iconv(converter.get(), &in, &left, &out, &room) == failed ||
      iconv(converter.get(), nullptr, nullptr, &out, &room) == failed) {
    throw InputError(fmt::format("line {} is not {} text; give another `--encoding`",
                                 1 + std::count(text.get(), out, '\n'), encoding));
  }
  return {text.get(), out};
}

void require_text(std::string_view head) {
  const auto refuse = [](const char* message) { throw InputError(message); };
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"))
    refuse("the file is not UTF-8; give `--encoding UTF-16`");
  if (head.starts_with(gzip_signature)) refuse("the file is gzipped twice; pipe it in: zcat FILE | nonstat COMMAND -");
  if (head.starts_with("\xfd"
                       "7zXZ") ||
      head.starts_with("\x28\xb5\x2f\xfd") || (head.starts_with("BZh") && head.find("1AY&SY") == 4))
    refuse("the file is compressed, but not by gzip; unpack it, or pipe it in with xzcat, zstdcat or bzcat");
  if (head.starts_with("PAR1\x15"))
    refuse("the file is Parquet; read it into a data frame in Python, or save it as CSV");
  if (head.starts_with("\xd0\xcf\x11\xe0")) refuse("the file is an old or locked workbook; save it as xlsx or CSV");
  if (head.starts_with("[{") || head.starts_with("{\"") || head.starts_with("{\n") || head.starts_with("[\n"))
    refuse("the file is JSON; save its table as CSV");
  if (head.starts_with("<!") || head.starts_with("<html") || head.starts_with("<?xml"))
    refuse("the file is a web page or XML; save its table as CSV");
  if (head.find('\0') != std::string_view::npos) {
    refuse("the file is neither UTF-8 text nor xlsx; save it as CSV, or give `--encoding`, such as UTF-16LE");
  }
}

std::string delimiter_name(char delimiter) {
  if (delimiter == no_delimiter) return "nothing";
  if (delimiter == any_blanks || delimiter == wide_blanks) return "spaces";
  return delimiter == '\t' ? "tabs" : quote({&delimiter, 1});
}

/// The text from a line on, or all of it if it has fewer lines.
std::string_view from_line(std::string_view text, std::size_t line) {
  std::size_t start = 0;
  for (; line > 1 && start < text.size(); --line) start = std::min(text.find('\n', start), text.size()) + 1;
  return start < text.size() ? text.substr(start) : text;
}

Frame read_text(std::string_view head, ByteSource rest, std::size_t size, const ReadOptions& options) {
  require_text(head.substr(0, head_size));
  if (options.sheet) throw InputError("`--sheet` is given, but the file is text and has no sheets");
  if (head.starts_with("\xef\xbb\xbf")) head.remove_prefix(3);
  std::optional<char> delimiter = options.delimiter;
  const std::size_t quoted = head.starts_with('"') ? 1 : 0;
  if (head.size() > 6 && equal_in_any_case(head.substr(quoted, 4), "sep=")) {
    if (!delimiter) delimiter = head[quoted + 4];
    head.remove_prefix(std::min(head.find_first_of("\r\n"), head.size()));  // Its line end keeps the lines' numbers.
  }
  if (!delimiter) delimiter = find_delimiter(from_line(head, options.header_line.value_or(0)));
  Frame frame = build_frame(*delimited_rows(head, std::move(rest), *delimiter, size), options, *delimiter);
  frame.details.emplace(frame.details.begin(), "layout", "cells are separated by " + delimiter_name(*delimiter));
  return frame;
}

Frame read_whole(std::string_view bytes, const ReadOptions& options) {
  if (bytes.starts_with(zip_signature)) return read_workbook(bytes, options);
  if (options.encoding) return read_text(to_utf8(bytes, *options.encoding), nullptr, 0, options);
  return read_text(bytes, nullptr, bytes.size(), options);
}

/// `size` is 0 if it is unknown. Only a workbook, and text that needs conversion, are held whole.
Frame read_stream(const ByteSource& source, std::size_t size, const ReadOptions& options, bool may_be_gzip) {
  std::string head;
  const auto read_more = [&] {
    const std::size_t before = head.size();
    head.resize(before + head_size);
    head.resize(before + source(head.data() + before, head_size));
    return head.size() == before + head_size;
  };
  bool more = read_more();
  if (may_be_gzip && head.starts_with(gzip_signature))
    return read_stream(gunzipped(head, more ? source : nullptr), 0, options, false);
  while (more && (options.encoding || head.starts_with(zip_signature))) more = read_more();
  return more ? read_text(head, source, size, options) : read_whole(head, options);
}

}  // namespace

Frame parse_frame(std::string_view bytes, const ReadOptions& options) {
  return bytes.starts_with(gzip_signature) ? read_stream(gunzipped(bytes, nullptr), 0, options, false)
                                           : read_whole(bytes, options);
}

Frame read_frame(const std::string& path, const ReadOptions& options) {
  const auto fail = [&] {
    throw InputError(fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rbe"),
                                                     std::fclose);
  FILE* const file = path == "-" ? stdin : opened.get();
  if (file == nullptr) fail();
  const ByteSource source = [&](char* buffer, std::size_t size) {
    const std::size_t count = std::fread(buffer, 1, size, file);
    if (std::ferror(file) != 0) fail();
    return count;
  };
  struct stat status{};
  return read_stream(source, fstat(fileno(file), &status) == 0 ? status.st_size : 0, options, true);
}

}  // namespace nonstat
