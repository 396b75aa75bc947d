#include <QFile>

#include "core/base/mapped_containers.h"
#include "core/text/word_pieces.h"
#include "tests/support/suite.h"

namespace lexiscope::test {
namespace {

bool mapsAFileIn(const Path& folder) {
    QFile maps("/proc/self/maps");
    return maps.open(QIODevice::ReadOnly) && maps.readAll().contains(folder.c_str());
}

}  // namespace

class LargeTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void manyTokensMoveIntoAFileThatLeavesNoTrace() {
        const Scratch scratch;
        const Path folder = scratch.write("temporary/other", "").parent_path();
        qputenv("TMPDIR", folder.c_str());
        const auto restore = qScopeGuard([] { qunsetenv("TMPDIR"); });
        {
            MappedVector<uint64_t> tokens{7, 8, 9};
            QVERIFY(!mapsAFileIn(folder));
            tokens.reserve(smallestMappedBlock / sizeof(uint64_t));
            tokens.push_back(10);
            QVERIFY(mapsAFileIn(folder));
            CHECK_EQUAL(tokens, Json{7, 8, 9, 10});
            QCOMPARE(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
        }
        QVERIFY(!mapsAFileIn(folder));
        qputenv("TMPDIR", (scratch / "missing").c_str());
        CHECK_REFUSED(MappedString().reserve(smallestMappedBlock), "missing", "No such file", "TMPDIR");
    }

    void anAlphabetLeavesOutWordsWithRareCharacters() {
        Vocabulary words;
        words.add("abba", 10);
        words.add("cab", 5);
        words.add("aßa", 1);
        QVERIFY(learnWordPieces(words, {}, 0, 0).find("##ß"));
        const WordList pieces = learnWordPieces(words, {}, 0, 3);
        QCOMPARE(pieces.size(), 6U);  // a, b and c, each with and without ##
        QCOMPARE(longestPieces("bac", pieces).size(), 3U);
        QVERIFY(longestPieces("aßa", pieces).empty());
    }
};

LEXISCOPE_SUITE(LargeTextTest)

}  // namespace lexiscope::test

#include "large_text_test.moc"
