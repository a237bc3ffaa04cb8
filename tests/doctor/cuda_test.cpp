// CUDA's faults: with the toolkit's real stub, and through the stand-in.

#include "tests/doctor/doctor_test.hpp"

namespace gpubench::test {
namespace {

class DoctorOfCuda : public DoctorTest {
 protected:
  void SetUp() override {
    DoctorTest::SetUp();
    link("bin/gpubench-cuda", GPUBENCH_STANDIN_WORKER);
  }

  static constexpr const char* one_card = "CUDA_VISIBLE_DEVICES=1 ";
};

TEST_F(DoctorOfCuda, AWorkingCardNeedsNoOpenCl) {
  const Outcome outcome = gpubench("doctor", one_card);
  EXPECT_EQ(outcome.exit, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("cuda:0: A kernel ran"),
                                 HasSubstr("cuda:0: A GEMM by cublaslt is right")));
}

TEST_F(DoctorOfCuda, FindsTheRealStub) {
  if (std::string_view{GPUBENCH_CUDA_STUB}.empty()) GTEST_SKIP() << "this toolkit has no stub";
  link("bin/gpubench-cuda", GPUBENCH_BIN_DIR "/gpubench-cuda");
  link("lib/libcuda.so.1", GPUBENCH_CUDA_STUB);
  expect_fault("stub_libcuda", "stubs/libcuda.so", "LD_LIBRARY_PATH=lib:$LD_LIBRARY_PATH");
}

TEST_F(DoctorOfCuda, ExplainsEachErrorAtTheStart) {
  expect_fault("driver_too_old", "supports CUDA 11.8",
               "STANDIN_CUDA_ERROR=35 STANDIN_CUDA_DRIVER=11080");
  expect_fault("fabric_manager", "nvidia-fabricmanager", "STANDIN_CUDA_ERROR=802");
  expect_fault("compat_libcuda", "cuda-compat", "STANDIN_CUDA_ERROR=804");
  expect_fault("all_devices_hidden", "is ''", "CUDA_VISIBLE_DEVICES=");
  expect_fault("all_devices_hidden", "is '7'", "CUDA_VISIBLE_DEVICES=7");
  expect_fault("cuda_error", "(999)", "STANDIN_CUDA_ERROR=999");
  folder.write("root/sys/module/nvidia/version", "570.86.10");
  expect_fault("driver_mismatch", "570.86.10", "STANDIN_CUDA_ERROR=803");
}

TEST_F(DoctorOfCuda, NoDriverIsAFaultOnlyWithACard) {
  const std::string no_driver = "STANDIN_CUDA_ERROR=35 STANDIN_CUDA_DRIVER=0";
  expect_fault("no_icd", "OpenCL", no_driver);
  plug_in("0x10de", "0x030200", "nvidia");
  folder.write("root/dev/nvidiactl", "");
  folder.write("root/dev/nvidia0", "");
  expect_fault("no_libcuda", "libcuda.so.1", no_driver);
  expect_fault("no_device_nodes", "/dev/nvidia-uvm", "STANDIN_CUDA_ERROR=999");
  folder.write("root/dev/dxg", "");
  expect_fault("wsl_without_driver", "in Windows", no_driver);
}

TEST_F(DoctorOfCuda, ACardThatOnlyItsNodesShowNeverPassesAsACpu) {
  const std::string no_driver = "STANDIN_CUDA_ERROR=35 STANDIN_CUDA_DRIVER=0";
  add_pocl();
  folder.write("root/dev/nvidiactl", "");
  folder.write("root/dev/nvidia3", "");
  folder.write("root/usr/local/nvidia/lib64/libcuda.so.1", "");
  const Outcome outcome = gpubench("run launch.latency -o result.json", no_driver);
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("an NVIDIA GPU at /dev/nvidia3"), HasSubstr("FAULT  no_libcuda")));
  remove(folder.path() / "vendors/pocl.icd");  // Trying it takes seconds.
  expect_fault("no_libcuda", "usr/local/nvidia/lib64, but does not load", no_driver);
}

TEST_F(DoctorOfCuda, UsesALibcudaThatIsOffTheLibraryPathAndSaysSo) {
  folder.write("root/usr/local/nvidia/lib64/libcuda.so.1", "");
  const std::string variables = std::string{one_card} + "STANDIN_CUDA_FOLDER=nvidia/lib64";
  for (const char* command : {"doctor", "run launch.latency --profile sanitize -o out.json"}) {
    const Outcome outcome = gpubench(command, variables);
    EXPECT_EQ(outcome.exit, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err,
                AllOf(HasSubstr("cuda:0"), HasSubstr("is not on the library path")));
  }
}

TEST_F(DoctorOfCuda, FindsAMissingKernelImageByLaunching) {
  for (const std::string error : {"209", "222"}) {
    expect_fault("no_kernel_image", "for sm_90", one_card + ("STANDIN_CUDA_IMAGE_ERROR=" + error));
  }
}

TEST_F(DoctorOfCuda, SaysWhereItLookedForCublasLtAndSoDoesRun) {
  const std::string toolkit = canonical(folder.path()) / "toolkit";
  const std::string variables = "STANDIN_CUDA_NO_CUBLASLT=1 CUDA_HOME=" + toolkit;
  folder.write("toolkit/lib64/other", "");
  expect_fault("cublaslt_missing", toolkit + "/lib64", variables);
  const Outcome outcome = gpubench("run gemm.square --set impl=cublaslt -o out.json", variables);
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_THAT(outcome.err, HasSubstr("FAULT  cublaslt_missing"));

  link("toolkit/lib64/libcublasLt.so.13", GPUBENCH_STANDIN_CUBLASLT);
  const std::string old_driver = one_card + variables + " STANDIN_CUDA_DRIVER=12080";
  expect_fault("cublaslt_too_new", "only " + toolkit + "/lib64/libcublasLt.so.13", old_driver);
  expect_fault("cublaslt_too_new", "13.1.2",
               old_driver + " GPUBENCH_CUBLASLT=" GPUBENCH_STANDIN_CUBLASLT);
}

TEST_F(DoctorOfCuda, NamesWhoHoldsTheMemoryThatCublasNeeds) {
  EXPECT_THAT(faults(one_card + ("STANDIN_CUDA_HELD=" + std::to_string(248 * MiB))),
              testing::ElementsAre(AllOf(fault("memory_full", "cublasLtCreate"),
                                         HasSubstr("process 1000 (/opt/trainer, 248 MiB)"))));
}

TEST_F(DoctorOfCuda, TwoCardsAreMeasuredTogetherByDefault) {
  folder.write("two.toml", "extends = 'sanitize'\nrounds = 2\n");
  const Outcome outcome =
      gpubench("run transfer.h2d transfer.d2d driver.init -p two.toml -o result.json", "");
  ASSERT_EQ(outcome.exit, 0) << outcome.err;
  const gpubench::Run run = saved();
  EXPECT_TRUE(run.parallel);
  for (const Result& result : run.results) {
    const bool once = result.benchmark == "driver.init" && result.device == "cuda:1";
    EXPECT_EQ(result.rounds.size(), once ? 1 : 2) << result.device << " " << describe(result);
  }
}

TEST_F(DoctorOfCuda, EachSliceIsADeviceWithAWorkerOfItsOwn) {
  const std::string run = "run launch.latency -p sanitize -o result.json";
  ASSERT_EQ(gpubench(run, "STANDIN_CUDA_MIG=1").exit, 0);
  const std::vector<DeviceInfo> devices = saved().devices;
  ASSERT_EQ(devices.size(), 3);
  EXPECT_TRUE(!devices[0].slice && devices[1].slice && devices[2].slice);
  EXPECT_EQ(devices[1].pci, devices[2].pci);
  EXPECT_NE(devices[1].uuid, devices[2].uuid);
  EXPECT_EQ(2 * devices[2].memory_bytes, devices[0].memory_bytes);
  EXPECT_EQ(std::ranges::count(saved().results, Status::ok, &Result::status), 3);

  const std::string second = "MIG-" + devices[2].uuid.substr(0, 8);
  ASSERT_EQ(gpubench(run, "STANDIN_CUDA_MIG=1 CUDA_VISIBLE_DEVICES=" + second).exit, 0);
  EXPECT_THAT(saved().devices,
              testing::ElementsAre(testing::Field(&DeviceInfo::uuid, devices[2].uuid)));
}

TEST_F(DoctorOfCuda, ACardWithTwoRoutesIsOneRowAndTwoEntries) {
  add_pocl();
  const std::string variables = with_faults("as_gpu,as_standin_card");
  EXPECT_THAT(gpubench("devices", variables).out,
              AllOf(HasSubstr("\ncuda:0, opencl:0 "), Not(HasSubstr("\nopencl:0"))));
  EXPECT_THAT(gpubench("devices --json", variables).out, HasSubstr(R"("id":"opencl:0")"));
}

}  // namespace
}  // namespace gpubench::test
