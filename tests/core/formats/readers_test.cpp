#include "tests/support/readers.h"

#include "core/base/random.h"
#include "tests/support/suite.h"

namespace lexiscope::test {
namespace {

std::string mutated(std::string bytes, Random& random) {
    static const Strings pieces{
        "0", "-1", "99999999999999999999", "1e999", "nan", "\"", "\n", "\t", "[", "{", "null", "\xFF", ""};
    for (size_t changes = 1 + random.below(3); changes > 0 && bytes.size() > 1; --changes) {
        const size_t place = 1 + random.below(bytes.size() - 1);
        const size_t kind = random.below(8);
        if (kind < 4)
            bytes[place] = kind < 2 ? static_cast<char>(random.below(256)) : static_cast<char>('0' + random.below(10));
        if (kind >= 4)
            bytes.replace(place, kind == 7 ? SIZE_MAX : random.below(6), pieces[random.below(pieces.size())]);
    }
    return bytes;
}

const Reader& readerNamed(const std::string& name) {
    return *std::ranges::find(allReaders(), name, &Reader::name);
}

}  // namespace

/// A quick, seeded round of what tests/fuzz/run does at length.
class ReadersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void damagedInputIsReadOrRefused() {
        Random random(1);
        for (const Reader& reader : allReaders()) {
            size_t refused = 0;
            for (const std::string& sample : reader.samples) {
                CHECK_EQUAL(reader.name + reader.refusalOf(sample), reader.name);
                for (int turn = 0; turn < 40; ++turn)
                    refused += reader.refusalOf(mutated(sample, random)).empty() ? 0 : 1;
            }
            QVERIFY2(refused > 0 || reader.name == "typed", reader.name.c_str());
        }
    }

    void inputPastALimitIsRefusedWithIt() {
        const auto repeated = [](const char* part, int times) {
            return QByteArray(part).repeated(times).toStdString();
        };
        const auto refusal = [](const char* name, char which, const std::string& bytes) {
            return readerNamed(name).refusalOf(which + bytes);
        };
        const std::string deep = R"({"text": )" + repeated("[", 1'000'000) + repeated("]", 1'000'000) + "}";
        CHECK_MENTIONS(refusal("task", 6, deep + "\n{}"), "line 1", "64 deep");
        CHECK_MENTIONS(refusal("task", 10, deep), "64 deep");
        CHECK_MENTIONS(refusal("checkpoint", 0, deep), "config.json", "64 deep");
        CHECK_MENTIONS(refusal("sets", 4, "u1 " + deep), "64 deep");
        CHECK_MENTIONS(refusal("manifest", 0, deep), "64 deep");
        CHECK_MENTIONS(refusal("task", 6, "{" + repeated(R"("a": 1, )", 60'000) + "}"), "1,000 keys");
        CHECK_MENTIONS(refusal("checkpoint", 0, "{" + repeated(R"("a": 1, )", 60'000) + "}"), "50,000 keys");
        CHECK_MENTIONS(refusal("task", 4, repeated("a,", 2000) + "a\n" + repeated("1,", 2000) + "1\n"),
                       "1,000 columns");
        CHECK_MENTIONS(refusal("vectors", 0, "1 2000000000\na \1\2\3\4"), "1,000,000");
        CHECK_MENTIONS(refusal("vectors", 0, "1 1\n" + repeated("\1", 2'000'000)), "1 MB long");
        CHECK_MENTIONS(refusal("sets", 3, repeated("\n", 6'000'000)), "5,000,000 lines");
    }
};

LEXISCOPE_SUITE(ReadersTest)

}  // namespace lexiscope::test

#include "readers_test.moc"
