// What a plain MPI program gets: a window of sends from rank 0 to rank 1, as the OSU benchmarks
// time it, and an all-reduce. Usage: plain_mpi MESSAGE_BYTES ALL_REDUCE_BYTES. It prints both in
// GB/s.

#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

namespace {

double median_seconds(const std::function<void()>& work) {
  std::vector<double> seconds;
  for (int i = 0; i < 6; ++i) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    work();
    MPI_Barrier(MPI_COMM_WORLD);
    if (i > 0) seconds.push_back(MPI_Wtime() - start);
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

}  // namespace

int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const int bytes = std::stoi(arguments[1]);
  std::vector<char> message(bytes, 1);
  std::vector<MPI_Request> window(8);
  const double copy_seconds = median_seconds([&] {
    for (MPI_Request& request : window) {
      request = MPI_REQUEST_NULL;
      if (rank == 0) MPI_Isend(message.data(), bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
      if (rank == 1) MPI_Irecv(message.data(), bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    }
    MPI_Waitall(8, window.data(), MPI_STATUSES_IGNORE);
  });

  const int floats = std::stoi(arguments[2]) / 4;
  std::vector<float> input(floats, 1);
  std::vector<float> sums(floats);
  const double sum_seconds = median_seconds([&] {
    MPI_Allreduce(input.data(), sums.data(), floats, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  });
  if (rank == 0) {
    std::printf("%g %g\n", 8.0 * bytes / copy_seconds / 1e9,
                8.0 * floats * (ranks - 1) / ranks / sum_seconds / 1e9);
  }
  MPI_Finalize();
}
