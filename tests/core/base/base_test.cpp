#include <atomic>

#include "core/base/random.h"
#include "core/base/settings.h"
#include "core/base/table.h"
#include "core/base/text_reader.h"
#include "core/base/threads.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

Strings linesOf(const Path& path, const std::string& encoding = "utf-8") {
    InputFile file(path);
    TextReader reader(file, encoding);
    Strings lines;
    while (const auto line = reader.nextLine()) lines.emplace_back(*line);
    return lines;
}

}  // namespace

class BaseTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void numbersThatAreReadAsIntegersStopAtTheLimits() {
        const Json numbers = Json::parse("[1e30, -1e30, 2.75, 7]");
        QCOMPARE(numbers.get<std::vector<int>>(), std::vector<int>({INT_MAX, INT_MIN, 2, 7}));
        QCOMPARE(numbers.get<std::vector<size_t>>(), std::vector<size_t>({SIZE_MAX, 0, 2, 7}));
    }

    void settingsAreParsedAndChecked() {
        const Declaration declaration{{.name = "dim", .initial = 100, .min = 1, .max = 5000},
                                      {.name = "lr", .initial = 0.5},
                                      {.name = "mode", .initial = "a", .choices = {"a", "b"}}};
        CHECK_EQUAL(Settings(declaration, {{"dim", " 1e3 "}, {"lr", "0,025"}}).json(),
                    Json{{"dim", 1000}, {"lr", 0.025}, {"mode", "a"}});
        CHECK_REFUSED(Settings(declaration, {{"dim", 0}}), "--dim", "1 to 5000");
        CHECK_REFUSED(Settings(declaration, {{"dim", "2.5"}}), "whole number");
        CHECK_REFUSED(Settings(declaration, {{"dim", "1,000"}}), "ambiguous");
        CHECK_REFUSED(Settings(declaration, {{"lr", "nan"}}), "--lr");
        CHECK_REFUSED(Settings(declaration, {{"mode", "c"}}), "a or b");
        CHECK_REFUSED(Settings(declaration, {{"size", 3}}), "--size");
    }

    void aliasSamplerFollowsItsWeights() {
        const std::vector<double> weights{10, 0, 1, 5, 0.5, 3.5};
        const AliasSampler sampler(weights);
        Random random(1);
        std::vector<double> shares(weights.size());
        for (int i = 0; i < 400000; ++i) shares[sampler.draw(random)] += 1 / 400000.0;
        for (size_t i = 0; i < weights.size(); ++i) CHECK_NEAR(shares[i], weights[i] / 20, 0.003);
        QCOMPARE(shares[1], 0);
    }

    void randomNumbersAreThoseOfSplitMix() {
        Random random(0);
        QCOMPARE(random.next(), 0xe220a8397b1dcdafU);
        QCOMPARE(random.next(), 0x6e789e6aa1b965f4U);
    }

    void csvKeepsTextAsText() {
        const Table table{
            {"Word", "Score"},
            {{"=1+1", Cell::real(-0.5, 1)}, {"a,\"b\"", Cell::integer(1200)}, {"007", Cell::figure("n/a")}}};
        CHECK_EQUAL(table.toCsv(), "Word,Score\r\n'=1+1,-0.5\r\n\"a,\"\"b\"\"\",1200\r\n007,n/a\r\n");
        CHECK_EQUAL(table.toJson(), Json{{{"word", "=1+1"}, {"score", -0.5}},
                                         {{"word", "a,\"b\""}, {"score", 1200}},
                                         {{"word", "007"}, {"score", "n/a"}}});
    }

    void latexKeepsTextAsText() {
        const Table table{{"Run"}, {{"[a]_b & 5% <c>"}, {"\\input{x}"}}};
        CHECK_MENTIONS(table.toLatex(), "\n{}[a]\\_b \\& 5\\% \\textless{}c\\textgreater{} \\\\\n",
                       "\n\\textbackslash{}input\\{x\\} \\\\\n");
    }

    void linesDoNotDependOnHowTheyWereSaved() {
        const Scratch scratch;
        // Long enough that line ends and characters straddle the blocks in which a file is read.
        std::string text;
        for (int i = 0; i < 90000; ++i) text += i % 3 == 0 ? "é𝄞\n" : "ab\n";
        for (const std::string& variant : savedVariants(text)) {
            for (const char* name : {"plain.txt", "packed.gz"}) {
                QVERIFY(trimmed(join(linesOf(scratch.write(name, variant)), "\n")) == trimmed(text));
            }
        }
    }

    void otherEncodingsMustBeNamed() {
        const Scratch scratch;
        const Path path = scratch.write("old.txt", "fine\ncaf\xE9 \x80\n");
        CHECK_REFUSED(linesOf(path), "old.txt", "line 2", "--encoding");
        CHECK_EQUAL(linesOf(path, "windows-1252"), Strings{"fine", "café €"});
        CHECK_REFUSED(linesOf(path, "no-such"), "not a known encoding");
    }

    void brokenFilesAreNamed() {
        const Scratch scratch;
        const Path path = scratch.write("text.gz", topicText(2000));
        std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
        CHECK_REFUSED(linesOf(path), "text.gz", "cut off");
        CHECK_REFUSED(linesOf(scratch / "absent"), "absent", "no such file");
        CHECK_REFUSED(writeFile(scratch / "absent" / "out", "x"), "cannot be written");
    }

    void anUnfinishedWriteLeavesTheOldFile() {
        const Scratch scratch;
        const Path path = scratch.write("kept.txt", "old");
        OutputFile(path).write("new");
        CHECK_EQUAL(contentsOf(path), "old");
    }

    void parallelWorkCoversEverythingAndRethrows() {
        std::atomic<size_t> total = 0;
        parallelFor(1001, 7, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) total += i;
        });
        QCOMPARE(total.load(), 500500U);
        CHECK_REFUSED(parallelFor(10, 1, [](size_t, size_t) { throw Error("broken"); }), "broken");
    }
};

LEXISCOPE_SUITE(BaseTest)

}  // namespace lexiscope::test

#include "base_test.moc"
