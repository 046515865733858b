// Choose the type of number on which the recursions run.

#include "kernel.h"

#include <exception>
#include <type_traits>

#include "recursions.h"

namespace {

// Run both passes. Give up if a predicted probability is below `floor`:
// above it, whatever underflows is lost in the rounding.
template <int N, class R, class S>
bool passes(const Arrays<S>& a, double floor) {
  double top = 1;  // rows need not sum to 1, and a large entry raises the floor
  top = std::max(top, largest(a.initial, a.states));
  top = std::max(top, largest(a.transition, a.states * a.states));
  if (forward<N, R>(a) < floor * top * top) return false;
  if (std::isfinite(value(*a.ell))) {
    backward<N, R>(a);
  } else {
    const S nan = R(NAN) * R(NAN);  // a product, so that a tangent is NaN too
    std::fill_n(a.initial_bar, a.states, nan);
    std::fill_n(a.transition_bar, a.states * a.states, nan);
    std::fill_n(a.log_emission_bar, a.steps * a.states, nan);
  }
  return true;
}

// The usual case: in double, on the caller's own arrays.
template <class S>
bool in_place(int64_t steps, int64_t k, S* const* in, S* const* out) {
  const Arrays<S> a{steps,  k,      in[0],  in[1],  in[2],
                    out[0], out[1], out[2], out[3], out[4]};
  const double floor = sizeof(S) == 4 ? 1e-15 : 1e-100;
  switch (k) {
    case 2: return passes<2, double>(a, floor);
    case 3: return passes<3, double>(a, floor);
    case 4: return passes<4, double>(a, floor);
    case 8: return passes<8, double>(a, floor);
    case 16: return passes<16, double>(a, floor);
    default: return passes<0, double>(a, floor);
  }
}

// The other cases: on copies, made of another type of number.
template <class Base, bool DUAL, class S>
bool on_copies(int64_t steps, int64_t k, S* const* in, S* const* out) {
  using R = std::conditional_t<DUAL, Dual<Base>, Base>;
  const int64_t sizes[] = {1, k, k * k, steps * k, steps * k};
  std::vector<R> x[3], y[5];
  for (int n = 0; n < 5; ++n) y[n].resize(sizes[n]);
  for (int n = 0; n < 3; ++n) {
    x[n].resize(sizes[n + 1]);
    for (int64_t i = 0; i < sizes[n + 1]; ++i)
      if constexpr (DUAL) x[n][i] = R(in[n][i], in[n + 3][i]);
      else x[n][i] = in[n][i];
  }
  const Arrays<R> a{steps,       k,           x[0].data(), x[1].data(),
                    x[2].data(), y[0].data(), y[1].data(), y[2].data(),
                    y[3].data(), y[4].data()};
  if (!passes<0, R>(a, std::is_same_v<Base, Wide> ? -INFINITY : 1e-100))
    return false;
  for (int n = 0; n < 4; ++n)
    for (int64_t i = 0; i < sizes[n]; ++i)
      if constexpr (DUAL) out[n][i] = value(y[n][i].dot);
      else out[n][i] = value(y[n][i]);
  return true;
}

template <class S>
void run(int64_t steps, int64_t k, bool dual, void* const* inputs,
         void* const* outputs) {
  S *in[6], *out[5];
  for (int n = 0; n < (dual ? 6 : 3); ++n) in[n] = static_cast<S*>(inputs[n]);
  for (int n = 0; n < 5; ++n) out[n] = static_cast<S*>(outputs[n]);
  if (dual) {
    if (!on_copies<double, true>(steps, k, in, out))
      on_copies<Wide, true>(steps, k, in, out);
  } else if (!in_place(steps, k, in, out)) {
    on_copies<Wide, false>(steps, k, in, out);
  }
}

}  // namespace

int hmm(int bytes, int64_t steps, int64_t states, int dual, void* const* in,
        void* const* out) {
  try {
    (bytes == 4 ? run<float> : run<double>)(steps, states, dual, in, out);
    return 0;
  } catch (const std::exception&) {  // only allocations throw
    return 1;
  }
}
