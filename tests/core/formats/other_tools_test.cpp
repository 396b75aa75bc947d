// Files as gzip, KenLM and gensim write and expect them.
#include <fstream>

#include "core/eval/perplexity.h"
#include "core/formats/vector_file.h"
#include "core/runs/exchange.h"
#include "core/runs/models.h"
#include "tests/support/samples.h"

namespace lexiscope::test {

class OtherToolsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aGzipFileThatFailsItsChecksumIsRefused() {
        const Scratch scratch;
        std::string rows;
        for (int row = 0; row < 100000; ++row) rows += fmt::format("w{} 0.5 {}\n", row, row);
        std::ifstream packed(scratch.write("sound.txt.gz", rows), std::ios::binary);
        std::string bytes(std::istreambuf_iterator<char>(packed), {});
        bytes[bytes.size() - 6] ^= 1;  // in the CRC, which stands before the four bytes of the length
        const Path damaged = scratch.write("damaged", bytes);
        QCOMPARE(readVectorFile(scratch / "sound.txt.gz").words.size(), 100000U);
        CHECK_REFUSED(readVectorFile(damaged), "gzip's own check");
        CHECK_REFUSED(readVectorFile(damaged, {.limit = 2}), "gzip's own check");
        CHECK_REFUSED(readCorpus(damaged), "gzip's own check");
        CHECK_REFUSED(readCorpus(scratch.write("cut", bytes.substr(0, bytes.size() - 3))), "cut off");
    }

    void anExportIsCompressedAsItsNameSays() {
        Lab lab;
        const Run run = importRun(lab.workspace, lab.scratch.write("in.txt", "cat 1 2\ndog 3 4\n"));
        const auto model = loadModel(lab.workspace.file(run.weights), run);
        for (const auto& [name, magic] : {std::pair{"out.txt.bz2", "BZh"},
                                          {"out.txt.XZ",
                                           "\xFD"
                                           "7z"}}) {
            exportModel(lab.workspace, run, vectorFormats().front(), lab.scratch / name);
            QFile file(lab.scratch / name);
            QVERIFY(file.open(QIODevice::ReadOnly) && file.read(3) == magic);
            CHECK_EQUAL(readVectorFile(lab.scratch / name).values, Vector{1, 2, 3, 4});
        }
        CHECK_REFUSED(exportModel(lab.workspace, run, vectorFormats().front(), lab.scratch / "out.zip"), ".zip");
    }

    void vectorFilesHaveEncodingsEmptyWordsAndALimit() {
        using namespace std::string_literals;
        const Scratch scratch;
        const std::string one = "\0\0\x80\x3F"s;
        const VectorFile latin =
            readVectorFile(scratch.write("a.bin", "2 1\nsch\xF6n " + one + "sch\xE4n " + one), {.encoding = "latin1"});
        QVERIFY(latin.words.find("schön") && latin.words.find("schän") && latin.warnings.empty());
        const VectorFile gensim = readVectorFile(scratch.write("a.txt", "3 2\ncat 1 2\n 0.5 0.25\ndog 3 4\n"));
        CHECK_EQUAL(gensim.values, Vector{1, 2, 3, 4});
        CHECK_EQUAL(gensim.warnings, Strings{"Left out the vector of the empty word (line 3)."});
        CHECK_REFUSED(readVectorFile(scratch.write("long.txt", "cat 1 2\n" + std::string(1'000'001, 'x') + " 3 4\n")),
                      "line 2", "1 MB");
    }

    void anArpaModelMayWriteItsUnknownWordInCapitals() {
        Lab lab;
        const Run run = importRun(
            lab.workspace,
            lab.scratch.write(
                "a.arpa",
                "\\data\\\nngram 1=4\n\n\\1-grams:\n-1\t<UNK>\n-99\t<s>\n-0.5\t</s>\n-0.5\tTHE\n\n\\end\\\n"));
        CHECK_EQUAL(run.warnings, Strings{});
        CHECK_NEAR(ScoredText(*loadAs<CausalLm>(lab.workspace, run), "THE DOG", false).total.log10, -2, 1e-6);
    }
};

LEXISCOPE_SUITE(OtherToolsTest)

}  // namespace lexiscope::test

#include "other_tools_test.moc"
