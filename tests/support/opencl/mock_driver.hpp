#pragma once

#include <CL/cl_layer.h>

#include <string>

/// An OpenCL layer that makes a real driver imitate one that cannot be had without its hardware.
/// GPUBENCH_MOCK lists its traits, with commas between them:
///
///   intel, xrt       that vendor's FPGA board, over Intel's emulator
///   other_shell      a board that refuses every bitstream
///   fpga             an FPGA with a compiler, over any driver
///   rocm, gh200      AMD's vendor id; the name of NVIDIA's superchip
///   gfx90a, gfx942, gfx1100, gfx1201   that AMD card, with imitations of its matrix cores
///   no_builtins      such a card with a compiler that lacks them
///   opencl_1_1       no call and no language feature of 1.2
///   no_fp64, no_compiler, small_shared
///   embedded, no_int64, round_to_zero
///
/// A board writes what a real one would not tell to the file that GPUBENCH_BOARD_LOG names.
/// `rocm` prints "compiled" for each program that it gets as source.
namespace mock_driver {

extern const cl_icd_dispatch* driver;

bool has_trait(const std::string& name);
inline bool is_board() { return has_trait("intel") || has_trait("xrt"); }

void answer_queries(cl_icd_dispatch& table);
void act_as_board(cl_icd_dispatch& table);

/// Among the traits. Empty when there is none.
std::string amd_target();
void act_as_amd_card(cl_icd_dispatch& table);

}  // namespace mock_driver
