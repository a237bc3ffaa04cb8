// Where cuBLASLt is looked for. A process looks only once, so each search gets its own.

#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "backends/device.hpp"
#include "tests/backends/cuda/standin_test.hpp"

namespace gpubench {
namespace {

class CublasLtSearch : public StandinTest {
 protected:
  /// With the library at this place under a new folder, which `variable` names with `suffix` added.
  [[noreturn]] static void search(const std::string& place, const char* variable,
                                  const std::string& suffix = "") {
    std::string folder = std::filesystem::temp_directory_path() / "gpubench-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) std::_Exit(1);
    const std::filesystem::path library = folder + place;
    std::filesystem::create_directories(library.parent_path());
    std::filesystem::create_symlink(STANDIN_CUBLASLT, library);
    unsetenv("GPUBENCH_CUBLASLT");
    setenv(variable, (folder + suffix).c_str(), 1);
    standin::machine().cublaslt_on_library_path = false;

    const GemmLibraryInfo found = load_driver()->describe(0).gemm_libraries.at(0);
    std::filesystem::remove_all(folder);
    std::cerr << (found.problem.empty() ? "found version " + found.version : found.problem);
    std::_Exit(0);
  }

  static constexpr const char* pip_13 =
      "/lib/python3.12/site-packages/nvidia/cu13/lib/libcublasLt.so.13";
  static constexpr const char* pip_12 =
      "/lib/python3.9/dist-packages/nvidia/cublas/lib/libcublasLt.so.12";
  const testing::ExitedWithCode ended_{0};
};

TEST_F(CublasLtSearch, FindsAToolkit) {
  EXPECT_EXIT(search("/lib64/libcublasLt.so.13", "CUDA_HOME"), ended_, "found version");
}

TEST_F(CublasLtSearch, FindsThePythonPackage) {
  EXPECT_EXIT(search(pip_13, "VIRTUAL_ENV"), ended_, "found version");
  EXPECT_EXIT(search(pip_12, "PATH", "/bin"), ended_, "found version");
  EXPECT_EXIT(search(pip_12, "PATH", "/bin/"), ended_, "found version");
  EXPECT_EXIT(search(std::string{"/.local"} + pip_13, "HOME"), ended_, "found version");
  EXPECT_EXIT(search("/nvidia/cu13/lib/libcublasLt.so.13", "PYTHONPATH"), ended_, "found version");
}

TEST_F(CublasLtSearch, ObeysItsVariable) {
  EXPECT_EXIT(search("/mine.so", "GPUBENCH_CUBLASLT", "/mine.so"), ended_, "found version");
  EXPECT_EXIT(search("/mine.so", "GPUBENCH_CUBLASLT", "/other.so"), ended_,
              "does not load from .*other.so, which GPUBENCH_CUBLASLT names");
}

TEST_F(CublasLtSearch, GivesTheInstallCommandWhenThereIsNone) {
  EXPECT_EXIT(search("/elsewhere/libcublasLt.so.13", "CUDA_HOME"), ended_,
              "pip install \"nvidia-cublas==13");
}

TEST_F(CublasLtSearch, PassesOverAVersionThatTheDriverCannotRun) {
  standin::machine().driver_version = 12080;
  EXPECT_EXIT(search(pip_13, "VIRTUAL_ENV"), ended_, "pip install nvidia-cublas-cu12");
}

TEST_F(CublasLtSearch, PassesOverAVersionThatDroppedTheCard) {
  standin::machine().model.capability = 70;
  EXPECT_EXIT(search(pip_13, "VIRTUAL_ENV"), ended_, "pip install nvidia-cublas-cu12");
}

}  // namespace
}  // namespace gpubench
