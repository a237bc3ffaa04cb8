// What is found out about a file before any board is touched.

#include "backends/fpga/bitstream.hpp"

#include "os/files.hpp"
#include "tests/fpga/mock_board_test.hpp"
#include "tests/support/errors.hpp"

namespace gpubench::test {
namespace {

class GivenFiles : public MockBoardTest {
 protected:
  void expect_refusal(const std::string& files, const std::string& message) const {
    const Outcome outcome = run_once("", "launch --bitstream " + files);
    EXPECT_EQ(outcome.exit, 2) << files;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }

  const fpga::Design four_banks{fpga::Group::stream, {{"banks", 4}}};
  const std::string good = as_xclbin("<kernel name=\"" + four_banks.stamp() + "\">");
};

TEST(Sha256, GivesTheDigestOfTheStandard) {
  EXPECT_EQ(os::sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_F(GivenFiles, TellTheirDesignAndTheirCard) {
  folder.write("any name", good);
  const fpga::Bitstream found = fpga::inspect_bitstream(folder.path() / "any name");
  EXPECT_EQ(found.design, four_banks);
  EXPECT_EQ(found.sha256, shell("sha256sum <'any name'").out.substr(0, 64));

  DeviceInfo board{.kind = DeviceKind::fpga,
                   .name = "xilinx_u250_gen3x16_xdma_shell_4_1",
                   .features = {Feature::lazy_buffers}};
  EXPECT_TRUE(found.suits(board));
  board.name = "xilinx_u200_gen3x16_xdma_base_2";
  EXPECT_FALSE(found.suits(board));
  EXPECT_FALSE(found.suits({.kind = DeviceKind::fpga, .name = "pac_a10"}));
}

TEST_F(GivenFiles, ThatAreMissingOrDamagedAreNamed) {
  folder.write("empty.aocx", "");
  folder.write("text.aocx", "__kernel void k() {}");
  folder.write("short.xclbin", good.substr(0, good.size() - 1));
  folder.write("stub.xclbin", "xclbin2");
  folder.write("flipped.xclbin", good.substr(0, good.size() - 1) + "?");
  folder.write("flipped.xclbin.sha256", os::sha256(good) + "  flipped.xclbin\n");
  shell("head -c 5000 /bin/sh >short.aocx; mkdir nothing");

  expect_refusal("gone.aocx", "gone.aocx: No such file");
  expect_refusal("nothing", "nothing holds no .aocx or .xclbin file");
  expect_refusal("empty.aocx", "empty.aocx: it is empty");
  expect_refusal("text.aocx", "text.aocx: it is neither");
  for (const std::string file : {"short.xclbin", "stub.xclbin", "short.aocx"}) {
    expect_refusal(file, file + ": it is damaged or cut off");
  }
  expect_refusal("flipped.xclbin", "SHA-256 is not the one in flipped.xclbin.sha256");
}

TEST_F(GivenFiles, ThatAreForeignAreNamed) {
  const std::string stamp = four_banks.stamp();
  folder.write("edited.xclbin", as_xclbin(replace_all(stamp, "_4_", "_2_")));
  folder.write("absurd.xclbin", as_xclbin(replace_all(stamp, "_4_", "_4000000000_")));
  folder.write("old.xclbin", as_xclbin("gpubench_stream_4_v00000000"));
  folder.write("two/a.xclbin", good);
  folder.write("two/b.xclbin", as_xclbin(fpga::emulated_design(fpga::Group::stream).stamp()));

  expect_refusal("/bin/sh", "/bin/sh: it holds no kernels of gpubench");
  for (const std::string file : {"edited.xclbin", "absurd.xclbin", "old.xclbin"}) {
    expect_refusal(file, file + ": it was built for other stream kernels or parameters");
  }
  expect_refusal("two", "two/a.xclbin and two/b.xclbin both hold the stream kernels");
  expect_refusal("two/a.xclbin", "it is for an AMD u250, and none is selected");
}

TEST_F(GivenFiles, ThatChangeDuringTheRunAreNotLoaded) {
  folder.write("a.xclbin", good);
  const fpga::Bitstream found = fpga::inspect_bitstream(folder.path() / "a.xclbin");
  EXPECT_EQ(found.bytes(), good);
  folder.write("a.xclbin", good + " ");
  EXPECT_THAT(message_of([&] { found.bytes(); }), HasSubstr("has changed"));
}

}  // namespace
}  // namespace gpubench::test
