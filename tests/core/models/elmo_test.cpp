#include "core/eval/perplexity.h"
#include "core/queries/layers/edit.h"
#include "core/runs/exchange.h"
#include "core/runs/models.h"
#include "tests/support/tasks.h"
#include "tests/support/tiny_elmo.h"

namespace lexiscope::test {

class ElmoTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void layerZeroIgnoresContextAndEachDirectionOnlyItsFarSide() {
        TaskLab lab;
        const auto model = loadAs<Contextual>(lab.workspace, lab.base);
        const EditEffect effect(*model, "tool1 tool2 metal3 tool4 Unheard", "tool1 tool2 river5 tool4 Unheard");
        QCOMPARE(effect.rows.size(), 5U);
        for (const EditEffect::Row& row : effect.rows) {
            std::string moved;
            for (const float move : row.moves) moved += move == 0 ? '.' : 'x';
            CHECK_EQUAL(moved, row.name == "characters" ? "..x.." : row.name.ends_with("→") ? "..xxx" : "xxx..");
        }
        CHECK_MENTIONS(effect.finding(), "None of them moved");
        const EditEffect longer(*model, "tool1 tool2 tool4 tool5", "tool1 tool2 fruit1 fruit2 tool4 tool5");
        QVERIFY(longer.first == 2 && longer.end == 4 && longer.largestUnseen() < 1e-6);
        const Matrix tokens = std::move(model->layers(model->read("Tool1 tool1", {}, 9)).front());
        QVERIFY(std::ranges::equal(tokens.row(0).first(16), tokens.row(0).last(16)));
        QVERIFY(!std::ranges::equal(tokens.row(0), tokens.row(1)));
    }

    // Were a target in sight, each candidate would be likely in its own place, and they would sum to more than 1.
    void neitherDirectionSeesItsOwnTarget() {
        TaskLab lab;
        const auto model = loadAs<TwoWayLm>(lab.workspace, lab.base);
        const Lexicon& lexicon = model->lexicon();
        const auto scored = [&](const std::string& text) {
            return TwoWayPerplexity(*model, tokenize(text, lexicon.textSettings())).probabilities;
        };
        double forward = scored("tool1 tool2")[0][2];  // the sentence might end there,
        double backward = scored("tool3")[1][1];       // or start there
        for (WordId word = 0; word < lexicon.size(); ++word) {
            if (word == lexicon.end()) continue;
            const auto both = scored(fmt::format("tool1 tool2 {} tool3", lexicon.name(word)));
            forward += both[0][2];
            backward += both[1][2];
        }
        CHECK_NEAR(forward, 1, 1e-4);
        CHECK_NEAR(backward, 1, 1e-4);
        // Eight words of one topic in four, with ten words each, and an end: 11 is the best, and 41 is blind.
        for (const char* metric : {"valid/forward_perplexity", "valid/backward_perplexity"})
            CHECK_NEAR(lab.last(lab.base, metric), 13, 4);
        const TokenizedText marked = tokenize("<s> tool1 tool2 </s>\n<s>", lexicon.textSettings());
        CHECK_EQUAL(TwoWayPerplexity(*model, marked).probabilities, scored("tool1 tool2"));
    }

    void thePublishedFormGivesWhatTensorFlowWould() {
        Lab lab;
        const TinyElmo published;
        const Path folder = published.write(lab.scratch / "tiny");
        const Strings words{"A", "café", "sixsix", "overlengthy", "A", "."};
        for (const Path& path : {folder, folder / "tiny_weights.hdf5", folder / "tiny_options.json"}) {
            const auto model = loadAs<Contextual>(lab.workspace, importRun(lab.workspace, path));
            const std::vector<Matrix> layers = model->layers(model->read(join(words, " "), {}, 99));
            const auto expected = published.layers(words);
            QCOMPARE(layers.size(), expected.size());
            for (size_t layer = 0; layer < layers.size(); ++layer) {
                for (size_t i = 0; i < 6 * words.size(); ++i)
                    CHECK_NEAR(layers[layer].data()[i], expected[layer][i / 6][i % 6], 1e-5);
            }
        }
    }

    void aBrokenPublishedElmoIsRefusedWithItsCause() {
        Lab lab;
        const auto refusal = [&](const std::function<void(TinyElmo&)>& spoil) {
            TinyElmo published;
            spoil(published);
            return refusalOf([&] { importRun(lab.workspace, published.write(lab.scratch / "tiny")); });
        };
        CHECK_MENTIONS(refusal([](TinyElmo& elmo) { elmo.arrays.erase("CNN_proj/b_proj"); }), "lack",
                       "CNN_proj/b_proj");
        CHECK_MENTIONS(refusal([](TinyElmo& elmo) { elmo.options["lstm"]["dim"] = 6; }), "W_0");
        CHECK_MENTIONS(refusal([](TinyElmo& elmo) { elmo.options["lstm"]["n_layers"] = "two"; }), "lstm/n_layers");
        CHECK_MENTIONS(refusal([](TinyElmo& elmo) { elmo.options.erase("char_cnn"); }), "char_cnn");
        const Path folder = TinyElmo().write(lab.scratch / "tiny");
        std::filesystem::resize_file(folder / "tiny_weights.hdf5", 3000);
        CHECK_REFUSED(importRun(lab.workspace, folder), "not a whole HDF5 file");
        std::filesystem::remove(folder / "tiny_options.json");
        CHECK_REFUSED(importRun(lab.workspace, folder / "tiny_weights.hdf5"), "options.json");
        QVERIFY(listRuns(lab.workspace).empty());
    }
};

LEXISCOPE_SUITE(ElmoTest)

}  // namespace lexiscope::test

#include "elmo_test.moc"
