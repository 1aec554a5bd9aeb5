import jax


@jax.jit
def matmul(x, y):
    return x @ y
