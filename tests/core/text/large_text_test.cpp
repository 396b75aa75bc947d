#include <QFile>

#include "core/base/mapped_containers.h"
#include "core/text/word_pieces.h"
#include "tests/support/suite.h"

namespace lexiscope::test {
namespace {

bool mapsAFileIn(const Path& folder) {
#if defined(Q_OS_WIN)
    return !is_empty(folder);  // Here the file keeps its name until it is unmapped.
#else
    QFile maps("/proc/self/maps");
    return maps.open(QIODevice::ReadOnly) && maps.readAll().contains(folder.c_str());
#endif
}

}  // namespace

class LargeTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void manyTokensMoveIntoAFileThatLeavesNoTrace() {
#if defined(Q_OS_MACOS)
        QSKIP("This system does not list what a process has mapped.");
#endif
        const Scratch scratch;
        const Path folder = scratch / "temporary";
        createFolder(folder);
        qputenv("TMPDIR", folder.string().c_str());
        const auto restore = qScopeGuard([] { qunsetenv("TMPDIR"); });
        {
            MappedVector<uint64_t> tokens{7, 8, 9};
            QVERIFY(!mapsAFileIn(folder));
            tokens.reserve(smallestMappedBlock / sizeof(uint64_t));
            tokens.push_back(10);
            QVERIFY(mapsAFileIn(folder));
            CHECK_EQUAL(tokens, Json{7, 8, 9, 10});
#if !defined(Q_OS_WIN)
            QVERIFY(is_empty(folder));
#endif
        }
        QVERIFY(!mapsAFileIn(folder) && is_empty(folder));
        qputenv("TMPDIR", (scratch / "missing").string().c_str());
        CHECK_REFUSED(MappedString().reserve(smallestMappedBlock), "missing", "TMPDIR");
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
