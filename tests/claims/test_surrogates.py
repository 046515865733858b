"""What the chapter on surrogate gradients says without showing it."""

import jax

from adbook.book.surrogates.figures import slopes_at_zero
from adbook.examples.surrogates.jax_rules import reverse_gradient


def test_a_slope_at_a_kink_depends_on_the_writing_and_the_framework():
    slopes = slopes_at_zero()
    assert slopes["relu(x) - relu(-x)"] == (0, 0)
    assert len(set(slopes["abs(x)"])) == 2


def test_reversing_one_factor_gives_the_gradient_of_no_function():
    product = jax.grad(lambda a, b: reverse_gradient(a) * b, (0, 1))
    assert product(2.0, 3.0) == (-3, 2)


def test_jax_drops_a_term_of_a_jvp_that_holds_no_tangent():
    dropped = jax.custom_jvp(lambda x: x)
    dropped.defjvps(lambda x_dot, y, x: x_dot + 0.5 * x)
    assert jax.grad(dropped)(2.0) == 1
