#include "numeric/openblas.hpp"

#include <pthread.h>

#include <limits>
#include <mutex>
#include <string>

#include "nonstat/numeric/error.hpp"

// OpenBLAS's serial build starts no threads, so it costs nothing to load and survives a fork. Its table of work
// buffers has no lock, so the linker sends the two functions that use the table through these (--wrap).
extern "C" {
void* __real_blas_memory_alloc(int position);
void __real_blas_memory_free(void* buffer);

static std::mutex blas_buffers;
[[maybe_unused]] static const int blas_fork_handlers =
    pthread_atfork([] { blas_buffers.lock(); }, [] { blas_buffers.unlock(); }, [] { blas_buffers.unlock(); });

void* __wrap_blas_memory_alloc(int position) {
  const std::scoped_lock lock(blas_buffers);
  return __real_blas_memory_alloc(position);
}
void __wrap_blas_memory_free(void* buffer) {
  const std::scoped_lock lock(blas_buffers);
  __real_blas_memory_free(buffer);
}

// All that LAPACK needs here of the Fortran runtime, which would take half a millisecond to load: joining two strings
// into a third, padded with blanks.
void __wrap__gfortran_concat_string(std::size_t size, char* joined, std::size_t first_size, const char* first,
                                    std::size_t second_size, const char* second) {
  std::string text = std::string(first, first_size).append(second, second_size);
  text.resize(size, ' ');
  text.copy(joined, size);
}
}

namespace nonstat {

// Every caller of OpenBLAS calls this too, which is what makes the linker take the wrappers above from the archive.
int numeric_detail::narrow(double count) {
  if (count > std::numeric_limits<int>::max())
    throw InputError("the matrix is too large to decompose; use fewer rows or columns");
  return static_cast<int>(count);
}

}  // namespace nonstat
