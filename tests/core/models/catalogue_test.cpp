#include "core/models/catalogue.h"

#include <numeric>

#include "core/api/contextual.h"
#include "core/eval/neighbours.h"
#include "core/eval/perplexity.h"
#include "core/eval/task_scores.h"
#include "core/queries/tasks/typed_labels.h"
#include "core/runs/models.h"
#include "core/store/metrics.h"
#include "core/store/snapshots.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {

namespace {

RunRequest requestFor(const Family& family, TaskLab& lab, const Json& settings) {
    if (family.learnsFrom == Family::Data::Text) {
        RunRequest request = lab.request(settings, family.name);
        if (!family.baseRoles.empty()) request.parents["base"] = lab.train(lab.request({{"validations", 1}}, "gpt")).id;
        return request;
    }
    if (!family.tunes()) return lab.on(family.name, settings);
    RunRequest request = lab.on(family.name, settings, labelledTopics(600));
    request.parents["base"] =
        lab.train(lab.request({{"steps", 5}, {"validations", 1}}, family.name == "ulmfit" ? "awd-lstm" : "gpt")).id;
    return request;
}

/// Each family is a data row, so that Qt's limit on the time of one test applies to it alone.
void addFamilyRows(bool (*wanted)(const Family&)) {
    QTest::addColumn<QString>("name");
    for (const Family* family : trainableFamilies()) {
        if (wanted(*family)) QTest::newRow(family->name.c_str()) << qString(family->name);
    }
}

}  // namespace

class CatalogueTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void declarationsAgreeWithThemselves() {
        for (const Family& family : allFamilies()) {
            for (const Setting& setting : family.declaration) {
                CHECK_EQUAL(setting.parse(settingText(setting.initial)), setting.initial);
                QVERIFY(!setting.label.empty() && !setting.help.empty());
                QCOMPARE(std::ranges::count(family.declaration, setting.name, &Setting::name), 1);
            }
            for (const Preset& preset : family.presets)
                CHECK_EQUAL(refusalOf([&] { Settings(family.declaration, preset.settings); }), "");
        }
    }

    void everyFamilyTrainsStopsResumesAndAnswers_data() {
        addFamilyRows([](const Family&) { return true; });
    }

    // Files are named by their content, so equal names mean weights that are equal to the bit. The run that is stopped
    // and resumed starts afresh too, and so also shows that training repeats.
    void everyFamilyTrainsStopsResumesAndAnswers() {
        QFETCH(QString, name);
        const Family* family = &familyNamed(name.toStdString());
        TaskLab lab(!family->baseRoles.empty() && !family->tunes());
        const auto requestWith = [&](const Json& settings) { return requestFor(*family, lab, settings); };
        const RunRequest request = requestWith(Json::object());
        int asked = 0;
        const Run whole = lab.train(request, {{.stopRequested = [&] { return ++asked < 0; }}});
        QVERIFY2(whole.status == Status::Finished, (family->name + ": " + whole.message).c_str());

        const bool stepwise = whole.settings.contains("epochs");
        QCOMPARE(lab.train(requestWith({{"seed", 2}})).weights != whole.weights, stepwise);

        asked = stepwise ? asked * 11 / 20 : 1;
        const Run stopped = lab.train(request, {{.stopRequested = [&] { return --asked < 0; }}});
        QCOMPARE(stopped.status, Status::Stopped);
        QVERIFY(!stepwise || (stopped.summary.epoch > 1 && stopped.summary.epoch < 2));

        std::filesystem::remove(request.sources.at("train"));
        Workspace reopened(lab.workspace.folder());
        const Run resumed = resumeRun(reopened, stopped.id);
        QCOMPARE(resumed.status, Status::Finished);
        CHECK_EQUAL(resumed.weights, whole.weights);
        QCOMPARE(listSnapshots(reopened, resumed.id).size(), listSnapshots(reopened, whole.id).size());
        CHECK_REFUSED(resumeRun(reopened, resumed.id), "finished");

        if (hasCapability(resumed, CausalLm::capability)) {
            const auto model = loadAs<CausalLm>(reopened, resumed);
            const std::vector<double> next = model->next(model->lexicon().encode("Metal3 metal1", true));
            CHECK_NEAR(std::reduce(next.begin(), next.end()), 1, 1e-5);
            CHECK_NEAR(ScoredText(*model, "Metal3 metal1 metal2 tool4", false).probabilities.at(2),
                       next.at(model->lexicon().encode("metal2", true).tokens.at(0)), 1e-6);
        }
        if (hasCapability(resumed, Contextual::capability)) {
            const auto model = loadAs<Contextual>(reopened, resumed);
            const std::vector<Matrix> layers = model->layers(model->read("metal3 q1", {}, model->limit()));
            QVERIFY(layers.size() == model->layerShapes().size() &&
                    layers.back().columns() == model->layerShapes().back().width);
        }
        if (hasCapability(resumed, Labeller::capability)) {
            const TypedLabels labels(*loadAs<Labeller>(reopened, resumed),
                                     {family->tunes() ? "metal3 metal1 metal2" : "metal3 tool1"});
            CHECK_EQUAL(labels.answers.at(labels.byWord ? 1 : 0).label, "metal");
        }
        // One-hot vectors have no neighbours, and two passes over so few counts are too little for GloVe.
        if (!hasCapability(resumed, WordVectors::capability) || family->name == "one-hot" || family->name == "glove")
            return;
        const auto vectors = loadAs<WordVectors>(reopened, resumed);
        if (family->name == "elmo") {
            // Its static embedding is the first half of layer 0, in any sentence.
            const auto model = loadAs<Contextual>(reopened, resumed);
            const std::vector<Matrix> layers = model->layers(model->read("tool1 metal3", {}, model->limit()));
            const Vector own = vectors->vector(vectors->find("metal3").value());
            for (size_t i = 0; i < own.size(); ++i) CHECK_NEAR(own[i], layers[0].row(1)[i], 1e-5);
            return;
        }
        const std::string nearest(vectors->word(search(*vectors, parseWordQuery(*vectors, "Metal3")).best.at(0).word));
        QVERIFY2(nearest.starts_with("metal"), (family->name + ": " + nearest).c_str());
    }

    void everyFamilySaysWhenItDiverges_data() {
        // Charagram's loss is made of cosines, and LoRA leaves the output layer frozen. Both are bounded at any
        // learning rate.
        addFamilyRows([](const Family& family) {
            return std::ranges::count(family.declaration, "lr", &Setting::name) > 0 && family.name != "charagram" &&
                   family.name != "lora-lm";
        });
    }

    void everyFamilySaysWhenItDiverges() {
        QFETCH(QString, name);
        const Family* family = &familyNamed(name.toStdString());
        TaskLab lab(!family->baseRoles.empty() && !family->tunes());
        const Run run = lab.train(requestFor(*family, lab, {{"lr", 50}}));
        QVERIFY2(run.status == Status::Failed, family->name.c_str());
        CHECK_MENTIONS(run.message, "diverged", "--lr");
        QVERIFY(!loadMetrics(lab.workspace, run.id).at("train/loss").empty());
        if (!hasCapability(run, WordVectors::capability)) return;
        const auto vectors = loadAs<WordVectors>(lab.workspace, run);
        QVERIFY(std::isfinite(norm(vectors->vector(0))));
    }
};

LEXISCOPE_SUITE(CatalogueTest)

}  // namespace lexiscope::test

#include "catalogue_test.moc"
