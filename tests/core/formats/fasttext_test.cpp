#include "core/eval/neighbours.h"
#include "core/eval/word_query.h"
#include "core/queries/words/ngrams.h"
#include "core/runs/exchange.h"
#include "core/runs/models.h"
#include "core/text/subwords.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

template <typename Value>
void appendRaw(std::string& bytes, std::initializer_list<Value> values) {
    for (const Value value : values) bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Two words and 97 buckets of 3- and 4-grams. Row r is (r / 100, sin r).
std::string fastTextBytes(char quantised = 0) {
    std::string bytes;
    appendRaw<int32_t>(bytes, {793712314, 12, 2, 5, 5, 1, 5, 1, 2, 2, 97, 3, 4, 100});
    appendRaw<double>(bytes, {1e-4});
    appendRaw<int32_t>(bytes, {2, 2, 0});
    appendRaw<int64_t>(bytes, {12, -1});
    for (const char* word : {"crème", "sun"}) {
        (bytes += word) += '\0';
        appendRaw<int64_t>(bytes, {6});
        bytes += '\0';
    }
    for (const int64_t rows : {99, 2}) {
        bytes += quantised;
        appendRaw<int64_t>(bytes, {rows, 2});
        for (int row = 0; row < rows; ++row)
            appendRaw<float>(bytes, {static_cast<float>(row) / 100, std::sin(static_cast<float>(row))});
    }
    return bytes;
}

}  // namespace

class FastTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void gramsAreCutAtCharacters() {
        CHECK_EQUAL((SubwordScheme{3, 4, 1}.gramsOf("été")), Strings{"<ét", "<été", "été", "été>", "té>"});
        QCOMPARE((SubwordScheme{3, 4, 1000}.bucketOf("a")), 0xe40c292cU % 1000);  // FNV-1a's published value
    }

    // The expected values are what fastText's print-word-vectors gives for this file.
    void importedVectorsEqualFastTextsOwn() {
        Lab lab;
        const Run run = importRun(lab.workspace, lab.scratch.write("model.bin", fastTextBytes()));
        const auto vectors = loadAs<WordVectors>(lab.workspace, run);
        QCOMPARE(vectors->size(), 2U);
        for (const auto& [word, x, y] : {std::tuple{"crème", 0.504, 0.047926},
                                         {"sun", 0.21667, 0.38022},
                                         {"crèmes", 0.56727, -0.21044},
                                         {"日本語", 0.502, 0.15954}}) {
            const Vector own = vectors->vector(requireWord(*vectors, word));
            CHECK_NEAR(own[0], x, 1e-5);
            CHECK_NEAR(own[1], y, 1e-5);
        }
        const NgramContributions found(*vectors, *loadAs<Subwords>(lab.workspace, run), "crèmes");
        double total = 0;
        for (const NgramContributions::Share& each : found.shares) total += each.share;
        QVERIFY(found.unseen && found.shares.size() == 11);
        CHECK_NEAR(total, 1, 1e-5);
    }

    void brokenAndQuantisedFilesAreRefused() {
        Lab lab;
        CHECK_REFUSED(importRun(lab.workspace, lab.scratch.write("model.ftz", fastTextBytes(1))), "quantisation");
        for (const size_t length : {6, 70, 100, 130, 900})
            CHECK_REFUSED(importRun(lab.workspace, lab.scratch.write("cut.bin", fastTextBytes().substr(0, length))),
                          "cut off");
        QVERIFY(listRuns(lab.workspace).empty());
    }

    void aTrainedModelPlacesAnUnseenWord() {
        Lab lab;
        const auto vectors = loadAs<WordVectors>(lab.workspace, lab.train(lab.request({}, "fasttext")));
        const WordQuery query = parseWordQuery(*vectors, "Metallic");
        CHECK_EQUAL(unseenWords(*vectors, query), Strings{"metallic"});
        QVERIFY(vectors->word(search(*vectors, query).best.at(0).word).starts_with("metal"));
        CHECK_REFUSED(parseWordQuery(*vectors, "xyz"), "xyz");
    }
};

LEXISCOPE_SUITE(FastTextTest)

}  // namespace lexiscope::test

#include "fasttext_test.moc"
