// Two types of number on which the recursions run besides double.
#pragma once

#include <cmath>
#include <utility>

using std::exp;
using std::log;

inline double value(double x) { return x; }

// The number m * 2^(256 e), which neither underflows nor overflows.
// |m| stays within 2^±128. e is -inf for 0, and +inf if m is not finite.
struct Wide {
  static constexpr double BASE = 0x1p256, LOG_BASE = 177.445678223345999;
  double m, e;

  Wide(double mantissa = 0, double exponent = 0) : m(mantissa), e(exponent) {
    if (std::abs(m) >= 0x1p-128 && std::abs(m) <= 0x1p128) return;
    if (m == 0 || !std::isfinite(m)) {
      e = m == 0 ? -INFINITY : INFINITY;
      return;
    }
    for (; std::abs(m) > 0x1p128; ++e) m /= BASE;
    for (; std::abs(m) < 0x1p-128; --e) m *= BASE;
  }
  friend double value(Wide x) {
    if (x.e == 0) return x.m;
    return std::ldexp(x.m, 256 * int(std::fmax(-8, std::fmin(x.e, 8))));
  }
  friend Wide operator+(Wide x, Wide y) {
    if (x.e < y.e) std::swap(x, y);
    if (x.e == y.e) return {x.m + y.m, x.e};
    return x.e == y.e + 1 ? Wide(x.m + y.m / BASE, x.e) : x;
  }
  friend Wide operator-(Wide x, Wide y) { return x + Wide(-y.m, y.e); }
  friend Wide operator*(Wide x, Wide y) { return {x.m * y.m, x.e + y.e}; }
  friend Wide operator/(Wide x, Wide y) { return {x.m / y.m, x.e - y.e}; }
  friend Wide log(Wide x) { return std::log(x.m) + x.e * LOG_BASE; }
  friend Wide exp(Wide x) {
    const double v = value(x);
    if (std::abs(v) < 700 || !std::isfinite(v)) return std::exp(v);
    const double rest = std::remainder(v, LOG_BASE);
    return {std::exp(rest), std::round((v - rest) / LOG_BASE)};
  }
  void operator+=(Wide y) { *this = *this + y; }
};

// The same number, as a constant.
template <class R>
R frozen(R x) { return x; }

// A number with its tangent.
template <class R>
struct Dual {
  R x, dot;

  Dual(double constant = 0) : x(constant), dot(0) {}
  Dual(R x, R dot) : x(x), dot(dot) {}
  friend double value(Dual a) { return value(a.x); }
  friend Dual frozen(Dual a) { return {a.x, R(0)}; }
  friend Dual operator+(Dual a, Dual b) { return {a.x + b.x, a.dot + b.dot}; }
  friend Dual operator-(Dual a, Dual b) { return {a.x - b.x, a.dot - b.dot}; }
  friend Dual operator*(Dual a, Dual b) {
    return {a.x * b.x, a.dot * b.x + a.x * b.dot};
  }
  friend Dual operator/(Dual a, Dual b) {
    const R ratio = a.x / b.x;
    return {ratio, (a.dot - ratio * b.dot) / b.x};
  }
  friend Dual log(Dual a) { return {log(a.x), a.dot / a.x}; }
  friend Dual exp(Dual a) {
    const R y = exp(a.x);
    return {y, y * a.dot};
  }
  void operator+=(Dual b) { *this = *this + b; }
};
