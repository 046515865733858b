// The forward and backward recursions, for any type of number.
//
// R is the type that computes, and S the type that the arrays store. All
// arrays are row-major. N is the number of states if it is known when
// compiling, which lets the compiler unroll the loops, and otherwise 0.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "arithmetic.h"

template <class S>
struct Arrays {
  int64_t steps, states;
  const S *initial, *transition, *log_emission;
  S *ell, *initial_bar, *transition_bar, *log_emission_bar, *weights;
};

// The largest entry of a row, as a constant; 0 if it has no finite one.
template <class S>
double largest(const S* row, int64_t k) {
  double top = value(row[0]);
  for (int64_t j = 1; j < k; ++j) top = std::max(top, value(row[j]));
  return std::isfinite(top) ? top : 0;
}

// out = sum over i of x[i] * (row i of matrix).
template <int N, class R>
void combine(const R* __restrict x, const R* __restrict matrix,
             R* __restrict out, int64_t states) {
  const int64_t k = N ? N : states;
  for (int64_t j = 0; j < k; ++j) out[j] = x[0] * matrix[j];
  for (int64_t i = 1; i < k; ++i)
    for (int64_t j = 0; j < k; ++j) out[j] += x[i] * matrix[i * k + j];
}

// Write ell, the weights, and the filtered probabilities, which borrow
// log_emission_bar. Return the smallest predicted probability.
// region forward
template <int N, class R, class S>  // <1>
double forward(const Arrays<S>& a) {
  const int64_t k = N ? N : a.states;  // <2>
  std::vector<R> A(a.transition, a.transition + k * k);
  std::vector<R> p(a.initial, a.initial + k), b(k), f(k);
  R ell = 0;
  double least = 1;
  for (int64_t t = 0; t < a.steps; ++t) {
    const S* e = a.log_emission + t * k;
    const R top = largest(e, k);
    R c = 0;
    for (int64_t j = 0; j < k; ++j) b[j] = exp(R(e[j]) - top);
    for (int64_t j = 0; j < k; ++j) c += p[j] * b[j];
    c = frozen(c);  // <3>
    ell += log(c) + top;
    const R inverse = R(1) / c;
    for (int64_t j = 0; j < k; ++j) {
      least = std::min(least, value(p[j]));  // <4>
      const R w = b[j] * inverse;
      f[j] = p[j] * w;
      a.weights[t * k + j] = w;
      a.log_emission_bar[t * k + j] = f[j];  // <5>
    }
    if (value(ell) == -INFINITY) break;
    combine<N>(f.data(), A.data(), p.data(), k);
  }
  *a.ell = ell;
  return least;
}
// endregion

// Write the gradient, from what `forward` left.
template <int N, class R, class S>
void backward(const Arrays<S>& a) {
  const int64_t k = N ? N : a.states;
  // The last filtered probabilities sum to 1, with the tangent of ell. To
  // divide by each c's tangent instead would cancel terms that may be huge.
  R one = 0;
  for (int64_t j = 0; j < k; ++j)
    one += R(a.log_emission_bar[(a.steps - 1) * k + j]);
  one = one / frozen(one);
  *a.ell = R(*a.ell) + log(one);
  std::vector<R> At(k * k), A_bar(k * k, R(0)), beta(k, R(1) / one), u(k);
  for (int64_t i = 0; i < k; ++i)
    for (int64_t j = 0; j < k; ++j) At[j * k + i] = a.transition[i * k + j];
  for (int64_t t = a.steps - 1; t >= 0; --t) {
    S* f = a.log_emission_bar + t * k;
    for (int64_t j = 0; j < k; ++j) u[j] = R(a.weights[t * k + j]) * beta[j];
    for (int64_t j = 0; j < k; ++j) f[j] = R(f[j]) * beta[j];
    if (t == 0) break;
    for (int64_t i = 0; i < k; ++i) {
      const R before = f[i - k];
      for (int64_t j = 0; j < k; ++j) A_bar[i * k + j] += before * u[j];
    }
    combine<N>(u.data(), At.data(), beta.data(), k);
  }
  std::copy(u.begin(), u.end(), a.initial_bar);
  std::copy(A_bar.begin(), A_bar.end(), a.transition_bar);
}
