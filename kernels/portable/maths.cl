// The functions that activations, softmax and normalisation are made of. Each thread takes one
// number, and gives six.
KERNEL void apply_functions(GLOBAL const float* RESTRICT in, GLOBAL float* RESTRICT out) {
  const float x = in[global_id()];
  GLOBAL float* results = out + 6 * global_id();
  results[0] = exp(x);
  results[1] = log(x);
  results[2] = tanh(x);
  results[3] = erf(x);
  results[4] = pow(x, x);
  results[5] = 1.0f / sqrt(x);
}
