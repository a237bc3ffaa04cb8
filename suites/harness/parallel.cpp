#include "suites/harness/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "os/memory.hpp"

namespace gpubench {
namespace {

/// Threads that sleep between calls. One that spun would disturb the next measurement.
class ThreadPool {
 public:
  /// Runs `task` on the calling thread, and on so many others, which keep to the caller's CPUs.
  void run(std::size_t helpers, const std::function<void()>& task) {
    std::unique_lock lock{mutex_};
    while (threads_.size() < helpers) {
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
    cpus_ = os::thread_cpus();
    task_ = &task;
    wanted_ = helpers;
    lock.unlock();
    wake_.notify_all();
    task();

    lock.lock();
    wanted_ = 0;  // The work has run out, so a thread that is still waking up is not needed.
    idle_.wait(lock, [&] { return busy_ == 0; });
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    while (wake_.wait(lock, stop, [&] { return wanted_ > 0; })) {
      --wanted_;
      ++busy_;
      lock.unlock();
      os::keep_thread_to(cpus_);
      (*task_)();
      lock.lock();
      if (--busy_ == 0) idle_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::condition_variable idle_;
  const std::function<void()>* task_ = nullptr;
  os::CpuSet cpus_;
  std::size_t wanted_ = 0;
  std::size_t busy_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace

void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& work) {
  static const std::size_t most_threads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  static ThreadPool pool;
  std::atomic<std::size_t> next = 0;
  const auto take_ranges = [&] {
    for (std::size_t first = 0; (first = next.fetch_add(grain)) < count;) {
      work(first, std::min(first + grain, count));
    }
  };
  const std::size_t threads = std::min(most_threads, count / grain);
  if (threads > 1) {
    pool.run(threads - 1, take_ranges);
  } else {
    take_ranges();
  }
}

}  // namespace gpubench
