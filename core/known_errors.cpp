#include "core/known_errors.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace gpubench {
namespace {

struct KnownError {
  const char* id;
  const char* signs;  ///< In lower case, between bars: CUDA's text, its name, its number.
  const char* cause;
  const char* fix;
  int start_error = 0;  ///< The cudaError_t, where CUDA's start gives it for this cause alone.
};

/// The first that fits decides, so an error comes before any vaguer one that follows from it.
constexpr auto known_errors = std::to_array<KnownError>({
    {"fabric_manager",
     "system not yet initialized|cudaerrorsystemnotready|system_not_ready|error 802|returned 802",
     "The cards are joined by NVSwitch, and its fabric manager is not running.",
     "Run `sudo systemctl enable --now nvidia-fabricmanager`. Its version must be exactly the "
     "driver's.",
     802},
    {"stub_libcuda", "driver is a stub library|cudaerrorstublibrary",
     "That is the toolkit's stub, which is only for linking. It hides the driver's.",
     "Take the stubs folder out of LD_LIBRARY_PATH and /etc/ld.so.conf.d, and remove any "
     "libcuda.so.1 that links to it.",
     34},
    {"compat_libcuda",
     "forward compatibility was attempted|cudaerrorcompatnotsupported|error 804|returned 804",
     "A forward-compatibility libcuda, often a container's, hides the real one. It works only on "
     "data-centre cards, over a module that is older than itself.",
     "Remove the cuda-compat package, or take its compat folder out of LD_LIBRARY_PATH and "
     "/etc/ld.so.conf.d, and run ldconfig.",
     804},
    {"driver_mismatch",
     "unsupported display driver|cudaerrorsystemdrivermismatch|driver/library version mismatch|"
     "error 803|returned 803",
     "The library and the kernel module are of different versions, as after an upgrade with no "
     "reboot.",
     "Reboot, or reload the nvidia modules. If that does not help, two drivers are installed: "
     "remove one.",
     803},
    {"driver_too_old", "driver version is insufficient|cudaerrorinsufficientdriver",
     "The driver is missing, or too old for the CUDA that the program was built with.",
     "Update the driver, or use a build for the CUDA that `nvidia-smi` shows."},
    {"no_kernel_image",
     "no kernel image is available|cudaerrornokernelimage|unsupported toolchain|"
     "cudaerrorunsupportedptxversion",
     "The program has no machine code for this card, and no PTX that the driver can compile.",
     "Build it for this card's architecture, or update the driver."},
    {"device_busy", "busy or unavailable|cudaerrordevicesunavailable",
     "The card's compute mode is exclusive or prohibited, and it admits no process.",
     "Wait for the process that `nvidia-smi` shows, or run `sudo nvidia-smi -c 0`."},
    {"ecc_errors", "uncorrectable ecc error|cudaerroreccuncorrectable",
     "The card's memory is failing.",
     "Take the card out of service, and run the vendor's diagnostics."},
    {"nvlink_errors", "uncorrectable nvlink error|cudaerrornvlinkuncorrectable",
     "An NVLink is failing.", "Look for Xid 74 in the kernel log (dmesg), and reset the cards."},
    {"nvls_failed", "nvls.cc|failed to bind nvlink sharp",
     "NVLS, in which the NVSwitch does the sums, failed to start. The fabric manager has usually "
     "lost track of the cards, as after a reset of one.",
     "Stop the fabric manager, reset all cards, and start it again, or reboot. NCCL_NVLS_ENABLE=0 "
     "does without NVLS."},
    {"shared_memory_full", "shared memory segment|/dev/shm/nccl",
     "NCCL has too little room in /dev/shm, as in a container's 64 MB.",
     "Start the container with --shm-size=1g, or with --ipc=host."},
    {"locked_memory_limit", "ibv_reg_mr|ibv_create_cq failed|ibv_create_qp failed",
     "The NIC could not pin memory: the limit on locked memory is too low, or GPUDirect's module "
     "does not suit the driver.",
     "Set `ulimit -l unlimited` for the job, and reload nvidia_peermem."},
    {"duplicate_card", "duplicate gpu detected", "Two ranks were given the same card.",
     "Start one rank for each card, and let each see all cards of its node."},
    {"rdma_timeout", "with error 12|status=12|ibv_wc_retry_exc_err",
     "The other node's NIC stopped answering: a link flapped, the two are on different networks, "
     "or "
     "its rank died first.",
     "Run `gpubench network` on these nodes. On RoCE, check NCCL_IB_GID_INDEX and NCCL_IB_HCA."},
    {"no_route", "socketstartconnect|no socket interface found",
     "NCCL could not reach another node over the interface that it chose.",
     "Name one that joins all nodes in NCCL_SOCKET_IFNAME, and check the firewall."},
});

}  // namespace

std::optional<Problem> known_error_in(std::string_view message) {
  const std::string text = lower_case(message);
  for (const KnownError& error : known_errors) {
    if (std::ranges::any_of(split(error.signs, '|'),
                            [&](const std::string& sign) { return contains(text, sign); })) {
      return Problem{error.id, std::string{message}, error.cause, error.fix};
    }
  }
  return std::nullopt;
}

std::optional<Problem> known_cuda_error(int start_error) {
  const auto* error = std::ranges::find(known_errors, start_error, &KnownError::start_error);
  if (start_error == 0 || error == known_errors.end()) return std::nullopt;
  return Problem{error->id, "", error->cause, error->fix};
}

}  // namespace gpubench
