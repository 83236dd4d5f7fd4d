#include "support/zip.hpp"

#include <zip.h>

#include <memory>
#include <stdexcept>

namespace nonstat::testing {

std::string zip_of(const std::map<std::string, std::string>& parts, bool compressed) {
  const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> target(zip_source_buffer_create(nullptr, 0, 0, nullptr),
                                                                      zip_source_free);
  zip_t* archive = zip_open_from_source(target.get(), ZIP_TRUNCATE, nullptr);
  zip_source_keep(target.get());
  for (const auto& [name, content] : parts) {
    const auto index =
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, content.data(), content.size(), 0), 0);
    zip_set_file_compression(archive, index, compressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE, compressed ? 1 : 0);
  }
  zip_stat_t status;
  if (zip_close(archive) != 0 || zip_source_stat(target.get(), &status) != 0) throw std::runtime_error("cannot zip");
  std::string bytes(status.size, '\0');
  zip_source_open(target.get());
  zip_source_read(target.get(), bytes.data(), bytes.size());
  zip_source_close(target.get());
  return bytes;
}

}  // namespace nonstat::testing
