#include <gmock/gmock.h>

#include "report/read/input_file.hpp"
#include "report/read/shapes.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scratch_folder.hpp"

namespace gpubench {
namespace {

TEST(Shapes, ReadTheSameHoweverTheSheetWasSaved) {
  const Fields expected{{"m", 4096}, {"n", 16}, {"k", 8}};
  for (const char* sheet :
       {"m,n,k\n4096,16,8", "name,m,n,k\nup,4096,16,8\nTotal,8192,32,16",
        "Our model, v2\r\n\r\n\"K\";M ;n;note\r\n;;;\r\n8;4096,0;16;\"a;b\"\r\n",
        "name\tm\tn\tk\r\t4096\t16\t8\r", "m,n,k,\n# old\n4096.0,1.6e1,8,\nm,n,k\n4096,16,8\n"}) {
    EXPECT_THAT(parse_shapes(sheet),
                testing::ElementsAre(testing::Field(&ListedShape::sides, expected)))
        << sheet;
  }
}

TEST(Shapes, OneThatIsListedAgainKeepsEveryNameAndIsCounted) {
  const auto shapes = parse_shapes("m,n,k,Name\n1,2,3,key\n4,5,6,\n1,2,3,value\n1,2,3,key");
  ASSERT_EQ(shapes.size(), 2);
  EXPECT_THAT(shapes[0].names, testing::ElementsAre("key", "value"));
  EXPECT_EQ(shapes[0].rows, 3);
  EXPECT_TRUE(shapes[1].names.empty());
}

TEST(Shapes, ANoteThatSaysTotalDropsNoShape) {
  EXPECT_EQ(parse_shapes("m,n,k,note\n1,2,3,a\n4,5,6,Total").size(), 2);
}

TEST(Shapes, BadCellsAreNamedByLineAndColumn) {
  for (const auto& [sheet, cause] :
       {std::pair{"m,n,k\n1,2,3\n4,,6", "line 3, column n: '' is not a whole number"},
        {"m;n;k\n4.000;2;3", "line 2, column m: '4.000' is ambiguous"},
        {"m,n,k\n4,096,2,3", "line 2 has 4 cells"},
        {"m,n,k\n\"1,2,3", "line 2 has a quote"},
        {"m,n,k\n1,2,3\n#REF!,2,3", "line 3, column m: '#REF!'"},
        {"1,2,3", "needs a header"},
        {"m,n,k\n", "no shape"}}) {
    EXPECT_THAT(test::message_of([&sheet = sheet] { parse_shapes(sheet); }),
                testing::HasSubstr(cause));
  }
}

TEST(InputFile, DecodesByteOrderMarksAndRefusesWhatIsNotText) {
  using namespace std::string_view_literals;
  const test::ScratchFolder folder;
  const auto read = [&](std::string_view bytes) {
    folder.write("file", bytes);
    return read_text_file(folder.path() / "file");
  };
  EXPECT_EQ(read("\xEF\xBB\xBFm"), "m");
  EXPECT_EQ(read("\xFF\xFEm\0\xE9\0"sv), "m\xC3\xA9");
  EXPECT_EQ(read("\xFE\xFF\0m"sv), "m");
  EXPECT_THAT(test::message_of([&] { read("PK\0\3"sv); }), testing::HasSubstr("binary"));
  EXPECT_THAT(test::message_of([&] { read_text_file(folder.path()); }),
              testing::HasSubstr("folder"));
  std::filesystem::resize_file(folder.path() / "file", 257 * MiB);
  EXPECT_THAT(test::message_of([&] { read_text_file(folder.path() / "file"); }),
              testing::HasSubstr("256 MiB"));
}

}  // namespace
}  // namespace gpubench
