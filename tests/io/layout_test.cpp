#include <gmock/gmock.h>

#include "io/reading.hpp"

namespace nonstat::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Layout, SkipsWhatPublishersPutAroundTheTable) {
  for (const char* text : {
           "Title,y\nCDID,AB12\nRelease date,18-02-2026\n2019,9\n2020 JAN,1\n2020 FEB,2\n2020 MAR,3\n",
           ("\xef\xbb\xbf,y,y_FLAGS\nunit,USD,\nlast update,2018-10-02 "
            "13:40:39,\n2020-01,1,\n2020-02,2,\n2020-03,3,\n,Note\n"),
           ("agency\tsite\tdate\ty\n5s\t15s\t20d\t14n\nA\t16\t2020-01-01\t1\nA\t16\t2020-02-01\t2\nA\t16\t2020-03-"
            "01\t3\n"),
           ",y\n202001,1\n202002,2\n202003,3\n\nAnnual factors\n,y\n2019,7\n2020,8\n",
           "Month,y\nJan-20,1\nFeb-20,2\nMar-20,3\nTotal 2020,6\n",
           "| ds | y |\n|---|---|\n| 2020-01-01 | 1 |\n| 2020-02-01 | 2 |\n| 2020-03-01 | 3 |\n",
           "ds,y\n=\"2020-01-01\",=\"1\"\n=\"2020-02-01\",=\"2\"\n=\"2020-03-01\",=\"3\"\n",
           "Year,Month,y\n2020,Jan,1\n,Feb,2\n,Mar,3\n",
           "year,period,y\n2019,M13,9\n2020,M01,1\n2020,M02,2\n2020,M03,3\n",
           "year,month,y\n2020,1,1\n2020,2,2\n2020,3,3\n",
       }) {
    EXPECT_EQ(reading_of(text), "y 2020-01-01 monthly: 1 2 3") << text;
  }
}

TEST(Layout, ReadsSeriesInRows) {
  for (const char* text :
       {"k,2018,2019,2020,Total\nA,1,,3,4\nB,4,5,6,15\n",
        "k,2018 [YR2018],2019 [YR2019],2020 [YR2020]\nA,1,..,3\nB,4,5,6\n,,,\nSource: a bank,,,\n",
        "k\t2020 \t2019 \t2018 \nA\t3 p\t: c\t1 \nB\t6\t5 be\t4\n", "k,X2018,X2019,X2020\nA,1,NA,3\nB,4,5,6\n"}) {
    EXPECT_EQ(reading_of(text), "A 2018-01-01 yearly: 1 _ 3 | B 2018-01-01 yearly: 4 5 6") << text;
  }
  EXPECT_EQ(reading_of("V1,V2,V3,V4,V5,V6\nA,1,2,3,4,5\nB,4,5,,,\n"), "A 1 steps: 1 2 3 4 5 | B 1 steps: 4 5");
  EXPECT_EQ(reading_of("3,1,4,1,5\n"), "y 1 steps: 3 1 4 1 5");
}

TEST(Layout, ReadsYearsAgainstTheirParts) {
  for (const char* text : {"Year,Q1,Q2,Q3,Q4,Mean\n2019,,,1,2,\n2020,3,4,5,6,4.5\n2021,7,,,,\n",
                           "     Qtr1 Qtr2 Qtr3 Qtr4\n2019              1    2\n2020    3    4    5    6\n2021    7\n",
                           "Quarter,2019,2020,2021\nQ1,,3,7\nQ2,,4,\nQ3,1,5,\nQ4,2,6,\n"}) {
    EXPECT_EQ(reading_of(text), "y 2019-07-01 quarterly: 1 2 3 4 5 6 7") << text;
  }
}

TEST(Layout, FindsTheIdsOrListsTheCandidates) {
  const std::string two = "1 2020-01-01 daily: 5 6 | 2 2020-01-01 daily: 7 8";
  EXPECT_EQ(reading_of("store,date,sales\n1,2020-01-01,5\n1,2020-01-02,6\n2,2020-01-01,7\n2,2020-01-02,8\n"), two);
  EXPECT_EQ(reading_of("Entity,Code,Year,gdp\nChad,TCD,2000,1\nChad,TCD,2001,2\nWorld,,2000,3\nWorld,,2001,4\n"),
            "Chad 2000-01-01 yearly: 1 2 | World 2000-01-01 yearly: 3 4");
  EXPECT_EQ(reading_of("unique_id,ds,y\nx,1,5\n7,1,6\n7,2,6\n7,3,6\n7,4,6\nz,1,8\n"),
            "x 1 steps: 5 | 7 1 steps: 6 6 6 6 | z 1 steps: 8");
  const std::string crossed = "shop,item,ds,y\na,x,1,1\na,z,1,2\nb,x,1,3\nb,z,1,4\n";
  EXPECT_THAT(reading_of(crossed), HasSubstr("\"shop\", \"item\" could tell the series apart"));
  EXPECT_THAT(reading_of(crossed, {.id = {"shop", "item"}}), HasSubstr("a/z 1 steps: 2"));
  EXPECT_EQ(reading_of("total,other\n1,5\n3,6\n4,2\n9,8\n"), "total 1 steps: 1 3 4 9 | other 1 steps: 5 6 2 8");
}

TEST(Layout, ObeysTheOptions) {
  EXPECT_EQ(reading_of("7,8\n1,5\n2,6\n", {.time = {"7"}}, {.header_line = 1}), "8 1 steps: 5 6");
  EXPECT_EQ(reading_of("ds~y\n1~5\n2~6\n", {}, {.delimiter = '~'}), "y 1 steps: 5 6");
  EXPECT_EQ(reading_of("date,y\nlate,5\nlater,6\n", {.time = {"none"}}), "y 1 steps: 5 6");
  EXPECT_EQ(reading_of("ds;Gr\xf6\xdf\n1;5\n2;6\n", {}, {.encoding = "latin1"}), "Größ 1 steps: 5 6");
  EXPECT_EQ(reading_of("y,id\n5,aa\n6,aa", {}, {.encoding = "CP1258"}), "aa 1 steps: 5 6");
  EXPECT_EQ(reading_of("ds;Gr\xf6\xdf\n1;5\n2;6\n"), "Gr\xf6\xdf 1 steps: 5 6");
}

TEST(Layout, NamesColumnsByTheHeaderAndNotTheirUnits) {
  const std::string rows = "2020-01-01,1,5\n2020-01-02,2,6\n";
  const std::string expected = "a 2020-01-01 daily: 1 2 | b 2020-01-01 daily: 5 6";
  for (const char* head :
       {"TIMESTAMP,a,b\nTS,degC,degC\n,Avg,Smp\n", "Stichtag,a,b\nyyyy-mm-dd,°C,furlongs\n", "date,a,b\n,m3/s,1000 t\n",
        "time,a,b\ndate,[mm],[K]\n", "when,a,b\ndate,degC,mm\n", "#date,a,b\n#day,m/s,degT\n"}) {
    EXPECT_EQ(reading_of(head + rows), expected) << head;
    EXPECT_EQ(reading_of(head + rows, {}, {.header_line = 1}), expected) << head;
  }
  EXPECT_EQ(reading_of("#YY MM DD hh mm v\n#yr mo dy hr mn m/s\n2020 01 01 00 10 1\n2020 01 01 00 20 2\n"),
            "v 2020-01-01T00:10:00 10 minutes: 1 2");
  EXPECT_EQ(
      reading_of("Estimates are marked with a star\nyyyy mm y\n2020 1 1\n2020 2 2 Provisional\n2020 3 3 Provisional\n"),
      "y 2020-01-01 monthly: 1 2 3");
  const std::string file = "\"TOA5\",\"x\",\"y\"\nTIMESTAMP,a,b\nTS,degC,degC\n";
  EXPECT_EQ(reading_of(file + "2020-01-01,1,5\n" + file + "2020-01-02,2,6\n"), expected);
}

TEST(Layout, JoinsHeaderRowsSoThatNoIdRepeats) {
  const std::string rows = "2020-01-01,1,2,3,4\n";
  for (const char* head :
       {",n,,s,\n,a,b,a,b\ndate,,,,\n", ",n,n,s,s\n,a,b,a,b\ndate,,,,\n", "date,n,,s,\n,a,b,a,b\n"}) {
    EXPECT_EQ(
        reading_of(head + rows),
        "n/a 2020-01-01 monthly: 1 | n/b 2020-01-01 monthly: 2 | s/a 2020-01-01 monthly: 3 | s/b 2020-01-01 monthly: 4")
        << head;
  }
  EXPECT_EQ(reading_of("a,b,ds,y\nx/y,z,1,5\nx,y/z,2,6\n", {.id = {"a", "b"}}),
            "x/y/z 1 steps: 5 | x/y/z (2) 2 steps: 6");
  EXPECT_EQ(reading_of("t,a,a,a (2)\n1,5,6,7\n"), "a 1 steps: 5 | a (3) 1 steps: 6 | a (2) 1 steps: 7");
}

TEST(Layout, SkipsRemarksAndFooters) {
  for (const char* text : {"ds,y\n2020-01,1\n2020-02,2,revised in 2021\n2020-03,3,,*\n",
                           "ds,y\n2020-01,1\n2020-02,2\n2020-03,3\n_____\ncreated: 2022-01-20 / 10:00:00\n",
                           "yyyy mm y\n2020 1 1\n2020 2 2\n2020 3 3#  Provisional\n\n1981-2010 base "
                           "period\n2020 is provisional too\n",
                           ";;y\n2020;January;1\n;February;2\n;March;3\n"}) {
    EXPECT_EQ(reading_of(text), "y 2020-01-01 monthly: 1 2 3") << text;
  }
  EXPECT_THAT(reading_of("ds,y,id\n1,5,Lee\n2,6,Smith, J\n"), HasSubstr("line 3, column 4: \"J\" lies beyond"));
  EXPECT_THAT(reading_of("ds,y,x\n2020-01,1,1\n2020-02,2,2\n2020-03,abc\n", {.value = {"y"}}), HasSubstr("line 4"));
}

TEST(Layout, ReadsYearsDownWithoutAHeader) {
  for (const char* text : {"2019 2020\n2019 1 2 3 4 5 6 7 8 9 10 11 12\n2020 13 14 -999 -999 -999 -999 -999 -999 -999 "
                           "-999 -999 -999\n-999\nAn index\n",
                           "2020,13,14\n2019,1,2,3,4,5,6,7,8,9,10,11,12,78\n"}) {
    EXPECT_EQ(reading_of(text), "y 2019-01-01 monthly: 1 2 3 4 5 6 7 8 9 10 11 12 13 14") << text;
  }
  EXPECT_EQ(reading_of("season,year,y\nDJF,2020,1\nMAM,2020,2\nJJA,2020,3\n"), "y 2020-01-01 quarterly: 1 2 3");
}

TEST(Layout, ReadsTheFirstOfStackedTables) {
  std::string first = "date,y\n";
  std::string same = first;
  std::string wider = "region,date,a,b\n";
  for (int k = 0; k < 6; ++k) {
    first += fmt::format("{},{}\n", day(k), k);
    same += fmt::format("{},9\n", day(k));
    for (const char* region : {"n", "s"}) wider += fmt::format("{},{},7,8\n", region, day(k));
  }
  for (const auto& [second, line] :
       {std::pair{"\n" + wider, 9}, {"\nStation B\n" + same, 10}, {"date,z" + same.substr(6), 8}}) {
    EXPECT_EQ(reading_of(first + second), "y 2024-01-01 daily: 0 1 2 3 4 5") << second;
    EXPECT_THAT(note_on(first + second), HasSubstr(fmt::format("--header {} reads the next", line)));
  }
  EXPECT_EQ(reading_of(first + "\nStation B\n" + same, {}, {.header_line = 10}), "y 2024-01-01 daily: 9 9 9 9 9 9");
  EXPECT_EQ(reading_of(first + "\n" + same), "y 2024-01-01 daily: 0 1 2 3 4 5");
  EXPECT_EQ(reading_of("t,store,y\n1,7,1\n2,7,2\n\nt,store,y\n1,8,3\n", {.id = {"store"}}),
            "7 1 steps: 1 2 | 8 1 steps: 3");
  EXPECT_EQ(reading_of(first + "\nPage 2\nDate,Y\n2024-01-07,6\n"), "y 2024-01-01 daily: 0 1 2 3 4 5 6");
}

TEST(Layout, KeepsIdsThatLookLikeComments) {
  for (const std::string id : {"% margin", "# of orders", "#12", "%", "#"}) {
    EXPECT_EQ(reading_of(fmt::format("id,ds,y\n{0},2020-01,1\n{0},2020-02,2\n# a note, 2020\nB,2020-01,3\n", id)),
              id + " 2020-01-01 monthly: 1 2 | B 2020-01-01 monthly: 3");
  }
  EXPECT_EQ(reading_of(",date,sales\n41,2020-01,5\n44,2020-02,7\n"), "sales 2020-01-01 monthly: 5 7");
  EXPECT_EQ(reading_of("% change,date\n5,2020-01\n7,2020-02\n"), "% change 2020-01-01 monthly: 5 7");
  EXPECT_EQ(reading_of("No,k,2018,2019,2020\n1,A,1,2,3\n2,B,4,5,6\n"),
            "A 2018-01-01 yearly: 1 2 3 | B 2018-01-01 yearly: 4 5 6");
  EXPECT_EQ(reading_of("#,date,sales\n1,2020-01,5\n2,2020-02,7\n"), "sales 2020-01-01 monthly: 5 7");
}

TEST(Layout, FillsDownLabelsThatHeadTheirBlocks) {
  EXPECT_EQ(reading_of("id,ds,y\nn,2020-01,1\n,2020-02,2\ns,2020-01,3\n,2020-02,4\n"),
            "n 2020-01-01 monthly: 1 2 | s 2020-01-01 monthly: 3 4");
}

TEST(Layout, RefusesWhatIsNoTable) {
  EXPECT_THAT(reading_of("ds,y\n1,1,200\n2,1,300\n3,900\n"), HasSubstr("line 2, column 3: \"200\""));
  EXPECT_THAT(reading_of("ds,y\nFebruary 2020,1\nMarch 2020,2\nApirl 2020,4\n"), HasSubstr("line 4, column \"ds\""));
  EXPECT_THAT(reading_of("[{\"ds\":1,\"y\":1}]"), HasSubstr("JSON"));
  EXPECT_THAT(reading_of("\xff\xfe"
                         "a"),
              HasSubstr("--encoding UTF-16"));
  EXPECT_THAT(reading_of(std::string(most_columns + 1, ',')), HasSubstr("limit of 250000 columns"));
}

TEST(Numbers, AreReadAsPeopleWriteThem) {
  for (const char* cells : {"1;1.234,5\n2;-2,25\n", "1;1 234,5\n2;2,25-\n", "1;$1,234.50\n2;(2.25)\n",
                            "1;1'234.5 p\n2;−2.25\n", "1;1.2345D+03\n2;-225e-2\n"}) {
    EXPECT_EQ(reading_of(std::string("ds;y\n") + cells), "y 1 steps: 1234.5 -2.25") << cells;
  }
  const std::string doubtful = "ds;y\n30.01.2020;1.200\n31.01.2020;1.300\n";
  EXPECT_THAT(reading_of(doubtful), HasSubstr("ambiguous"));
  EXPECT_THAT(reading_of(doubtful, {.decimal = ','}), HasSubstr(": 1200 1300"));
  EXPECT_THAT(reading_of("ds,y\n1,5\n2,6 k\n3,7\n"), HasSubstr("line 3, column \"y\": \"6 k\""));
}

TEST(Numbers, MayHaveMultipliersOrBeTruthValues) {
  EXPECT_EQ(reading_of("ds,y\n1,1.70M\n2,778.47K\n3,$2bn\n4,-3k\n5,12\n"),
            "y 1 steps: 1700000 778470 2000000000 -3000 12");
  EXPECT_EQ(reading_of("date,1M,3M\n2020-01,1,2\n"), "1M 2020-01-01 monthly: 1 | 3M 2020-01-01 monthly: 2");
  EXPECT_EQ(reading_of("ds,open\n1,TRUE\n2,false\n3,True\n"), "open 1 steps: 1 0 1");
  const std::string flagged = "ds,sales,promo\n1,5,TRUE\n2,6,FALSE\n";
  EXPECT_EQ(reading_of(flagged), "sales 1 steps: 5 6");
  EXPECT_THAT(series_of(flagged, {.regressors = {"promo"}}).regressors.at(0).values, ElementsAre(1, 0));
  EXPECT_THAT(reading_of("ds,y\n1,5\n2,6\n3,TRUE\n4,8\n"), HasSubstr("line 4"));
}

TEST(Tables, LeaveOutTotalsButNoPlace) {
  const std::string places = "site,x,z\nGrand Junction,1,10\nMean Creek,2,20\nc,3,30\nd,4,40\ne,5,50\n";
  const auto rows = [](const std::string& text) {
    Notices notices;
    return make_table(parse_frame(text), {}, notices).rows();
  };
  for (const char* last :
       {"", "Total,15,150\n", "Average,3,30\n", "Region,15,150\n", ",15,150\n", "Sum,15,150\nMean,3,30\n"})
    EXPECT_EQ(rows(places + last), 5) << last;
  EXPECT_EQ(rows(places + "f,15,60\n"), 6);
  EXPECT_EQ(rows("name,a,total\na,1,2\ntotal,2,5\n"), 2);
}

TEST(Numbers, NeverPassAStandIn) {
  EXPECT_EQ(reading_of("y\n315\n-99.99\n316\n317\n"), "y 1 steps: 315 _ 316 317");
  EXPECT_EQ(reading_of("y\n315\n-99.99\n316\n317\n", {.missing = {"none"}}), "y 1 steps: 315 -99.99 316 317");
  EXPECT_EQ(reading_of("y\n950\n999\n980\n930\n"), "y 1 steps: 950 999 980 930");
  EXPECT_EQ(reading_of("y\n1\n-1\n2\n", {.missing = {"-1"}}), "y 1 steps: 1 _ 2");
}

TEST(Tables, KeepEveryColumnAsNumbersOrText) {
  Notices notices;
  const Table table = make_table(parse_frame("# wells\nid;x;depth\n007;1,5;NA\n008;2;3\n"), {}, notices);
  EXPECT_THAT(std::get<std::vector<std::string>>(table.find("id")->cells), ElementsAre("007", "008"));
  EXPECT_THAT(std::get<std::vector<double>>(table.find("x")->cells), ElementsAre(1.5, 2));
  EXPECT_THAT(std::get<std::vector<double>>(table.find("depth")->cells), ElementsAre(::testing::IsNan(), 3));
  EXPECT_THAT(sentences_of(notices), ElementsAre(HasSubstr("skipped 1 comment line")));
}

}  // namespace
}  // namespace nonstat::testing
