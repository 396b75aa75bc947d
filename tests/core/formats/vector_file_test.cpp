#include "core/formats/vector_file.h"
#include "core/base/random.h"
#include "core/formats/safetensors.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

VectorFile vectorsIn(std::string_view bytes, const VectorFileOptions& options = {}) {
    const Scratch scratch;
    return readVectorFile(scratch.write("vectors", bytes), options);
}

Strings wordsIn(const VectorFile& file) {
    Strings words;
    for (size_t id = 0; id < file.words.size(); ++id) words.emplace_back(file.words[id]);
    return words;
}

std::string binaryRecord(const std::string& word, const Vector& values) {
    return word + ' ' + std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
}

}  // namespace

class VectorFileTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void textReadsTheSameHoweverItWasSaved() {
        for (const char* text : {"2 2\nélan 1 -2.5\nyak 3e-1 +4\n", "élan 1 -2.5 \nyak\t0.3\t4 \n"}) {
            for (const std::string& variant : savedVariants(text)) {
                const VectorFile file = vectorsIn(variant);
                CHECK_EQUAL(wordsIn(file), Strings{"élan", "yak"});
                CHECK_EQUAL(file.values, Vector{1, -2.5, 0.3F, 4});
                QVERIFY(file.warnings.empty());
            }
        }
    }

    void wordsMayLookLikeAnything() {
        CHECK_EQUAL(wordsIn(vectorsIn("1984 3 1\n# 1 2\n\" 0 1\nnan 1 1\n")), Strings{"1984", "#", "\"", "nan"});
        CHECK_EQUAL(wordsIn(vectorsIn("2 2\n\u00A0 1 2 \n9\u00A0kg 2 1 \n")), Strings{"\u00A0", "9\u00A0kg"});
        const VectorFile spaced = vectorsIn("route 66 1 2\nnew york 2 1\nyork 0 1\n");
        CHECK_EQUAL(wordsIn(spaced), Strings{"route 66", "new york", "york"});
        CHECK_MENTIONS(join(spaced.warnings, " "), "route 66");
    }

    void nothingIsRepairedInSilence() {
        CHECK_MENTIONS(vectorsIn("7 2\na 1 2\nb 2 1\n").warnings.at(0), "7 rows", "has 2");
        CHECK_MENTIONS(vectorsIn("1 2\na 1 2\nb 2 1\n").warnings.at(0), "1 row", "has 2");
        CHECK_MENTIONS(vectorsIn("pad 0 0\nb 2 1\n").warnings.at(0), "Zero", "pad");
        const VectorFile commas = vectorsIn("haus 0,5 -1,25\n");
        CHECK_EQUAL(commas.values, Vector{0.5, -1.25});
        CHECK_MENTIONS(commas.warnings.at(0), "decimal comma");
        const VectorFile repeated = vectorsIn("3 2\nbat 1 2\nbat 3 4\nBat 5 6\n");
        CHECK_EQUAL(repeated.values, Vector{1, 2, 5, 6});
        CHECK_MENTIONS(join(repeated.warnings, " "), "first", "“bat”");
    }

    void badFilesAreRefusedWithPlaceAndCause() {
        CHECK_REFUSED(vectorsIn("2 2\na 1 2\nmould -nan 1\n"), "vectors", "line 3", "mould", "NaN");
        CHECK_REFUSED(vectorsIn("a 1 2\nb 1 1e99\n"), "line 2", "infinity");
        CHECK_REFUSED(vectorsIn("2 3\na 1 2\nb 1 2 3\n"), "line 2", "2 numbers", "3 are expected");
        CHECK_REFUSED(vectorsIn("a 1 2\nb 1 2\nc x 2\n"), "line 3", "“x”");
        CHECK_REFUSED(vectorsIn("2 2\na 1 2 3\nb 1 2 3\n"), "header says 2", "have 3");
        CHECK_REFUSED(vectorsIn("<html><body>Sign in</body></html>"), "HTML");
        CHECK_REFUSED(vectorsIn("version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
        CHECK_REFUSED(vectorsIn("Just some prose.\n"), "does not hold word vectors");
        CHECK_REFUSED(vectorsIn(""), "no vectors");
        CHECK_REFUSED(vectorsIn(zipOf({{"a.txt", "a 1 2\n"}, {"b.txt", "b 1 2\n"}})), "several files");
    }

    void binaryRecordsNeedNoNewlines() {
        const Vector awkward{std::bit_cast<float>(0x3F200A0DU), std::bit_cast<float>(0x3E0A200AU)};
        for (const char* end : {"", "\n"}) {
            const std::string bytes =
                "2 2\n" + binaryRecord("one", awkward) + end + binaryRecord("дв\xD0", {1, 2}) + end;
            const VectorFile file = vectorsIn(bytes);
            CHECK_EQUAL(wordsIn(file), Strings{"one", "дв\uFFFD"});
            CHECK_EQUAL(file.values, Vector{awkward[0], awkward[1], 1, 2});
            CHECK_MENTIONS(file.warnings.at(0), "word 2");
            CHECK_REFUSED(vectorsIn(bytes.substr(0, bytes.size() - 3)), "cut off", "word 2");
        }
    }

    void projectorMetadataHasAHeaderOnlyWithSeveralColumns() {
        const Scratch scratch;
        const Path vectors = scratch.write("set/tensor.tsv", "1\t2\n3\t4\n");
        CHECK_REFUSED(readVectorFile(vectors), "--labels");
        for (const char* metadata : {"\"\npaper kite\n", "word\tcount\n\"\t9\npaper kite\t3\n"}) {
            scratch.write("set/metadata.tsv", metadata);
            CHECK_EQUAL(wordsIn(readVectorFile(scratch / "set")), Strings{"\"", "paper kite"});
            CHECK_EQUAL(readVectorFile(vectors).values, Vector{1, 2, 3, 4});
        }
        CHECK_REFUSED(readVectorFile(vectors, {.labels = scratch.write("few.txt", "only\n")}), "2 vectors", "1 label");
    }

    void aLimitReadsOnlyTheFirstWords() {
        const VectorFile file = vectorsIn("9 2\na 1 2\nb 1 2\nbroken\n", {.limit = 2});
        CHECK_EQUAL(wordsIn(file), Strings{"a", "b"});
        QVERIFY(file.warnings.empty());
    }

    void everyFormatRoundTripsToTheBit() {
        const Scratch scratch;
        Random random(2);
        WordList words;
        Vector values;
        for (int i = 0; i < 9000; ++i) words.add(fmt::format("{}{}", i % 2 == 0 ? "" : "ü", i));
        for (size_t i = 0; i < 8 * words.size(); ++i)
            values.push_back(std::ldexp(random.uniform() - 0.5F, static_cast<int>(random.below(60)) - 30));
        for (const std::string& format : vectorFormats()) {
            for (const char* suffix : {"", ".gz"}) {
                const Path path = scratch / (format + suffix);
                const auto row = [&](size_t id) { return Vector(&values[8 * id], &values[8 * id] + 8); };
                QVERIFY(writeVectorFile(path, format, words, 8, row).empty());
                const VectorFile file = readVectorFile(path);
                QVERIFY2(file.values == values && file.words[8999] == "ü8999" && file.warnings.empty(),
                         path.string().c_str());
            }
        }
    }

    void exportSaysHowItRenamedWords() {
        const Scratch scratch;
        WordList words;
        for (const char* word : {"new york", "new_york", " "}) words.add(word);
        const auto write = [&](const std::string& format) {
            return join(writeVectorFile(scratch / format, format, words, 2, [](WordId) { return Vector{1, 2}; }), " ");
        };
        CHECK_MENTIONS(write("word2vec-binary"), "“new york” as “new_york_”");
        CHECK_EQUAL(wordsIn(readVectorFile(scratch / "word2vec-binary")), Strings{"new_york_", "new_york", "_"});
        CHECK_MENTIONS(write("word2vec-text"), "misread");
        CHECK_EQUAL(wordsIn(readVectorFile(scratch / "word2vec-text")), Strings{"new york", "new_york", "_"});
        CHECK_EQUAL(write("projector"), "");
        CHECK_EQUAL(contentsOf(scratch / "projector" / "metadata.tsv"), "new york\nnew_york\n \n");
    }

    void safetensorsFollowTheirLayout() {
        const Scratch scratch;
        std::string bytes;
        writeSafetensors({{"a", Tensor::of(std::vector{'x'})}, {"b", Tensor::of(Vector{1, 2}, {1, 2})}},
                         [&](std::string_view part) { bytes += part; });
        const auto headerSize = static_cast<unsigned char>(bytes[0]);
        QCOMPARE(bytes.size(), 8U + headerSize + 9);
        CHECK_EQUAL(toText(Json::parse(bytes.substr(8, headerSize))["b"]),
                    R"({"dtype":"F32","shape":[1,2],"data_offsets":[0,8]})");
        const Tensors read = readSafetensors(scratch.write("whole", bytes));
        QCOMPARE(tensorNamed(read, "b", 2).values<float>()[1], 2.0F);
        CHECK_REFUSED(tensorNamed(read, "c", 1), "no tensor “c”");
        for (size_t length = 0; length < bytes.size(); length += 7)
            CHECK_REFUSED(readSafetensors(scratch.write("cut", bytes.substr(0, length))), "cut off");
    }
};

LEXISCOPE_SUITE(VectorFileTest)

}  // namespace lexiscope::test

#include "vector_file_test.moc"
