#include "core/runs/footprints.h"
#include "core/download/known_checkpoints.h"
#include "core/formats/checkpoint_memory.h"
#include "core/platform/control_groups.h"
#include "core/runs/downloads.h"
#include "core/runs/exchange.h"
#include "tests/support/samples.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {

class FootprintsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theEstimateCountsTheEmbeddingsTwiceOnlyIfTheyPredict() {
        const auto memoryOf = [](const char* config) {
            return CheckpointSizes::of(Json::parse(config), 500'000'000).memory();
        };
        const uint64_t plain = memoryOf(R"({"vocab_size": 1000, "n_embd": 500, "architectures": ["BertModel"]})");
        QVERIFY(plain > 500'000'000);
        QCOMPARE(memoryOf(R"({"vocab_size": 1000, "n_embd": 500, "architectures": ["GPT2LMHeadModel"]})") - plain,
                 2'000'000U);
        QCOMPARE(memoryOf(R"({"vocab_size": 1000, "hidden_size": 500, "torch_dtype": "bfloat16"})") - plain,
                 1'000'000U);
        QCOMPARE(memoryOf(R"({"vocab_size": 1000, "hidden_size": 500, "tie_word_embeddings": false})"), plain);
        QVERIFY(memoryOf(R"({"vocab_size": -1, "hidden_size": "wide", "dtype": 3})") <= plain);
    }

    void whatDoesNotFitIsRefusedWithBothFigures() {
        const Footprint needs{"big", 3'000'000'000, 2'000'000'000, 2'000'000'000, "/models"};
        needs.require({3'000'000'000, 2'000'000'000});
        CHECK_MENTIONS(needs.describe({8'000'000'000, 9'000'000'000}), "3.0 GB of memory", "8.0 GB",
                       "download is 2.0 GB");
        CHECK_REFUSED(needs.require({900'000'000, 9'000'000'000}), "big needs about 3.0 GB of memory", "only 900 MB");
        CHECK_REFUSED(needs.require({8'000'000'000, 5'000'000}), "2.0 GB on the disk", "/models", "only 5 MB");
    }

    void aControlGroupsOwnUseCountsButItsCachedFilesDoNot() {
        const Scratch scratch;
        scratch.write("two/memory.max", "2000\n");
        scratch.write("two/memory.stat", "anon 700\nfile 1200\nanon_thp 100\n");
        QCOMPARE(platform::memoryLeftIn(scratch / "two"), 1300U);
        scratch.write("one/memory.limit_in_bytes", "2000\n");
        scratch.write("one/memory.stat", "cache 50\nrss 100\ntotal_rss 2100\n");
        QCOMPARE(platform::memoryLeftIn(scratch / "one"), 0U);
    }

    void aFolderIsMeasuredAndOneThatIsTooLargeIsNotRead() {
        Lab lab;
        const Path folder = TinyCheckpoint("bert").write(lab.scratch / "model");
        const Footprint small = importFootprint(lab.workspace.folder(), folder).value();
        QVERIFY(small.download == 0 && small.disk > 0 && small.disk < file_size(folder / "model.safetensors"));
        QVERIFY(!importFootprint(lab.workspace.folder(), lab.corpus));
        CHECK_MENTIONS(importRun(lab.workspace, folder).note, "of memory");

        // A sparse file takes no room on the disk.
        constexpr int64_t bytes = 4'000'000'000'000;
        std::string header =
            toText({{"huge", {{"dtype", "F32"}, {"shape", {bytes / 4}}, {"data_offsets", {0, bytes}}}}});
        header.resize(128, ' ');
        writeFile(folder / "model.safetensors", std::string("\x80\0\0\0\0\0\0\0", 8) + header);
        if (!QFile(folder / "model.safetensors").resize(8 + std::ssize(header) + bytes))
            QSKIP("This file system makes no sparse files.");
        CHECK_REFUSED(importRun(lab.workspace, folder), "model needs about 4000.", "of memory");

        // The same weights are refused when a run that has them is loaded.
        Tensors stored = readSafetensors(folder / "model.safetensors");
        QVERIFY(!loadFootprint(stored, "vectors"));
        stored["config"] = readSafetensors(lab.workspace.file(listRuns(lab.workspace).at(0).weights)).at("config");
        CHECK_REFUSED(loadFootprint(stored, "huge")->require(), "“huge” needs about 4000.");
    }

    void publicDataThatCannotFitIsNotFetched() {
        Lab lab;
        Download set{.name = "set", .title = "The set", .parts = {{"part", {"unused", uint64_t{1} << 60}}}};
        CHECK_REFUSED(installDownload(lab.workspace, set), "The set needs", "on the disk");
        set.vectorBytes = uint64_t{1} << 50;
        CHECK_REFUSED(installDownload(lab.workspace, set), "of memory");
    }

    void aKnownModelIsMeasuredWithoutTheHub() {
        const Scratch scratch;
        qputenv("HF_HUB_CACHE", (scratch / "cache").string().c_str());
        const char* source = "hf:HuggingFaceTB/SmolLM2-135M";
        QCOMPARE(knownFootprint(source).value().download, 269'000'000U);
        scratch.write("cache/models--HuggingFaceTB--SmolLM2-135M/refs/main", "abc");
        scratch.write("cache/models--HuggingFaceTB--SmolLM2-135M/snapshots/abc/model.safetensors", "");
        QCOMPARE(knownFootprint(source).value().download, 0U);
        QVERIFY(!knownFootprint("hf:me/other"));
        qunsetenv("HF_HUB_CACHE");
    }
};

LEXISCOPE_SUITE(FootprintsTest)

}  // namespace lexiscope::test

#include "footprints_test.moc"
