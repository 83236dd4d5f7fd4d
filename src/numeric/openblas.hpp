#pragma once
#include <cstddef>

extern "C" {
// The Fortran interface. Routines written in Fortran also take the lengths of their strings.
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*, const double*, const int*,
            const double*, const int*, const double*, double*, const int*);
void dtrsm_(const char*, const char*, const char*, const char*, const int*, const int*, const double*, const double*,
            const int*, double*, const int*);
void dtrmm_(const char*, const char*, const char*, const char*, const int*, const int*, const double*, const double*,
            const int*, double*, const int*);
void dsyrk_(const char*, const char*, const int*, const int*, const double*, const double*, const int*, const double*,
            double*, const int*);
void dpotrf_(const char*, const int*, double*, const int*, int*);
void dtrtri_(const char*, const char*, const int*, double*, const int*, int*);
void dlauum_(const char*, const int*, double*, const int*, int*);
void dgesdd_(const char*, const int*, const int*, double*, const int*, double*, double*, const int*, double*,
             const int*, double*, const int*, int*, int*, std::size_t);
void dsyevd_(const char*, const char*, const int*, double*, const int*, double*, double*, const int*, int*, const int*,
             int*, std::size_t, std::size_t);
void dsytrd_(const char*, const int*, double*, const int*, double*, double*, double*, double*, const int*, int*,
             std::size_t);
void dsterf_(const int*, double*, double*, int*);
void dstein_(const int*, const double*, const double*, const int*, const double*, const int*, const int*, double*,
             const int*, double*, int*, int*, int*);
}

namespace nonstat::inline numeric_detail {

/// A count of rows, columns or workspace in LAPACK's 32 bits. Throws InputError if it does not fit.
[[nodiscard]] int narrow(double count);

}  // namespace nonstat::inline numeric_detail
