#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <new>

#include "io/rows.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat::inline io_detail {
namespace {

class Gunzip {
 public:
  Gunzip(std::string_view head, ByteSource rest) : head_(head), rest_(std::move(rest)) {
    constexpr int gzip_only = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc();
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&stream_); }

  std::size_t read(char* buffer, std::size_t size) {
    stream_.next_out = reinterpret_cast<Bytef*>(buffer);
    stream_.avail_out = static_cast<uInt>(size);
    while (stream_.avail_out > 0 && (has_input() || within_member_)) inflate_some();
    given_ += size - stream_.avail_out;
    if (given_ > free_gunzipped + largest_gzip_ratio * taken_) {
      throw InputError(fmt::format(
          "the file unzips to more than the limit of {} times its size; if it is sound, pipe it in with zcat",
          largest_gzip_ratio));
    }
    return size - stream_.avail_out;
  }

 private:
  bool has_input() {
    if (stream_.avail_in > 0) return true;
    std::size_t count = head_.copy(input_.data(), input_.size());
    head_.remove_prefix(count);
    if (count == 0 && rest_) count = rest_(input_.data(), input_.size());
    stream_.next_in = reinterpret_cast<const Bytef*>(input_.data());
    stream_.avail_in = static_cast<uInt>(count);
    taken_ += count;
    return count > 0;
  }

  /// A file may be several members, one after another, and be padded with zeros.
  void inflate_some() {
    if (!within_member_ && *stream_.next_in == 0) {
      ++stream_.next_in;
      --stream_.avail_in;
      return;
    }
    const int status = inflate(&stream_, Z_NO_FLUSH);
    within_member_ = status != Z_STREAM_END;
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_STREAM_END) {
      inflateReset(&stream_);
    } else if (status != Z_OK) {
      throw InputError(
          fmt::format("the gzip file is {}; fetch it again", status == Z_BUF_ERROR ? "cut short" : "damaged"));
    }
  }

  std::string_view head_;
  ByteSource rest_;
  z_stream stream_{};
  std::array<char, 1 << 16> input_{};
  std::size_t taken_ = 0;
  std::size_t given_ = 0;
  bool within_member_ = false;
};

}  // namespace

ByteSource gunzipped(std::string_view head, ByteSource rest) {
  return [gunzip = std::make_shared<Gunzip>(head, std::move(rest))](char* buffer, std::size_t size) {
    return gunzip->read(buffer, size);
  };
}

}  // namespace nonstat::inline io_detail
