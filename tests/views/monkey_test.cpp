// A seeded user who clicks, types and switches runs at random while queries and training are under way.
// LEXISCOPE_MONKEY_SECONDS sets a time to go on for, and LEXISCOPE_MONKEY_SEED another seed.
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QPointer>
#include <QPushButton>
#include <QSlider>
#include <QTimer>

#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/models/catalogue.h"
#include "core/store/check.h"
#include "tests/support/driver.h"
#include "tests/support/tasks.h"
#include "views/plots/figure.h"
#include "views/widgets/task.h"

namespace lexiscope::test {
namespace {

const Strings monkeyPages{"home",    "data",      "train",  "words", "compare",
                          "predict", "attention", "layers", "tasks", "lessons"};

/// Small runs of every kind that a page shows.
void trainOneOfEach(TaskLab& lab) {
    const Json brief{{"steps", 30}, {"epochs", 0}, {"validations", 2}, {"snapshots", 2}, {"batch", 8}, {"context", 24}};
    for (const char* model : {"skipgram", "fasttext", "glove", "ppmi", "lsa", "multi-sense"})
        lab.train(lab.request({}, model));
    for (const Json& settings :
         {Json{{"order", 2}}, Json{{"smoothing", "add-alpha"}}, Json{{"tokenizer", "bpe"}, {"merges", 30}}})
        lab.train(lab.request(settings, "ngram"));
    std::map<std::string, std::string> ids;
    for (const char* model : {"lstm", "awd-lstm", "gpt", "bert"}) ids[model] = lab.train(lab.request(brief, model)).id;
    lab.train(lab.on("probe", {{"epochs", 1}, {"validations", 1}}));
    const Path topics = lab.scratch.write("topics.tsv", labelledTopics(300));
    const Path tags = lab.scratch.write("tags.conll", previousTopics(120));
    for (const auto& [base, task] :
         {std::pair{"bert", topics}, {"bert", tags}, {"gpt", topics}, {"awd-lstm", topics}}) {
        lab.train({.model = base == std::string("awd-lstm") ? "ulmfit" : "finetune",
                   .sources = {{"train", task.string()}},
                   .settings = {{"steps", 8}, {"validations", 1}, {"threads", 1}},
                   .parents = {{"base", ids.at(base)}}});
    }
    lab.corpus = lab.scratch.write("other.txt", topicText(1500, 2));
    lab.train(lab.request());
}

class Monkey {
public:
    Monkey(Driver& user, uint64_t seed) : user_(user), random_(seed) {
        // Whatever asks a question is told no, so that nothing is deleted, downloaded or written elsewhere.
        QObject::connect(&dismisser_, &QTimer::timeout, [] {
            if (QWidget* popup = QApplication::activePopupWidget()) popup->close();
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) dialog->reject();
        });
        dismisser_.start(15);
    }

    void visit(const std::string& page, int actions) {
        QTest::keyClick(&user_.window, Qt::Key_Escape);
        user_.window.open(user_.window.page(page).state());
        for (int i = 0; i < actions; ++i) {
            act();
            // Most actions follow one another before any answer can arrive, and some wait for a part of them.
            QTest::qWait(random_.below(4) == 0 ? static_cast<int>(random_.below(80)) : 0);
            if (user_.window.currentPage().name() != page) user_.window.open(user_.window.page(page).state());
        }
    }

    size_t figuresUsed = 0;
    size_t figuresUsedWhileBusy = 0;

private:
    template <typename Items>
    auto any(const Items& items) {
        return *(std::begin(items) + random_.below(std::size(items)));
    }

    /// A visible widget of that type on the page, or null.
    template <typename Widget>
    Widget* anyShown() {
        std::vector<Widget*> shown;
        for (QWidget* child : user_.window.currentPage().findChildren<QWidget*>()) {
            auto* widget = dynamic_cast<Widget*>(child);
            if (widget != nullptr && widget->isVisible() && widget->isEnabled()) shown.push_back(widget);
        }
        return shown.empty() ? nullptr : any(shown);
    }

    QPoint anyPointIn(const QWidget& widget) {
        return {static_cast<int>(random_.below(std::max(1, widget.width()))),
                static_cast<int>(random_.below(std::max(1, widget.height())))};
    }

    void act() {
        const uint32_t draw = random_.below(100);
        if (draw < 38) return useFigure();
        if (draw < 58) return pressButton();
        if (draw < 70) return switchRun();
        if (draw < 82) return type();
        if (draw < 91) return choose();
        if (auto* slider = anyShown<QSlider>(); slider != nullptr && draw < 96)
            return slider->setValue(slider->minimum() +
                                    static_cast<int>(random_.below(slider->maximum() - slider->minimum() + 1)));
        if (draw == 99) return user_.window.setLook(random_.below(2) == 0, false);
        user_.window.currentPage().commands();
        user_.window.grab();
    }

    void useFigure() {
        auto* figure = anyShown<Figure>();
        if (figure == nullptr) return;
        ++figuresUsed;
        figuresUsedWhileBusy += Task::anyBusy() ? 1 : 0;
        const QPoint point = anyPointIn(*figure);
        QWidget* target = figure->childAt(point) != nullptr ? figure->childAt(point) : figure;
        const QPoint at = target->mapFrom(figure, point);
        const uint32_t draw = random_.below(10);
        if (draw < 5) return QTest::mouseClick(target, Qt::LeftButton, {}, at);
        if (draw < 8)
            return QTest::keyClick(target, any(std::array{Qt::Key_Left, Qt::Key_Right, Qt::Key_Up, Qt::Key_Down,
                                                          Qt::Key_Return, Qt::Key_End}));
        if (draw == 8) return void(figure->table());
        const QPointer<QWidget> dragged = target;
        const QPoint to = anyPointIn(*target);
        QTest::mousePress(target, Qt::LeftButton, {}, at);
        QTest::qWait(static_cast<int>(random_.below(20)));
        if (dragged) QTest::mouseMove(dragged, to);
        if (dragged) QTest::mouseRelease(dragged, Qt::LeftButton, {}, to);
    }

    void pressButton() {
        auto* button = anyShown<QPushButton>();
        // A tab or a switch is checkable. Most other buttons start work, which would soon bury the small runs.
        if (button != nullptr && (button->isCheckable() || random_.below(4) == 0)) button->click();
    }

    void switchRun() {
        const std::vector<Run> runs = user_.window.currentPage().fittingRuns();
        if (!runs.empty()) user_.window.currentPage().pickRun(any(runs).id);
    }

    void type() {
        static const std::array<QString, 12> texts{"",
                                                   "fruit1",
                                                   "tool2 tool3 [MASK] tool4",
                                                   "metal1 - metal2 + river3",
                                                   "river1, river2, tool3",
                                                   "2",
                                                   "0.5",
                                                   "<b>x</b> é 茶",
                                                   "fruit1 fruit2 fruit3 fruit4 fruit5 metal1",
                                                   "nothing known",
                                                   " ",
                                                   "a | b (-1)"};
        auto* field = anyShown<QLineEdit>();
        if (field == nullptr) return;
        field->selectAll();
        field->insert(any(texts));
        Q_EMIT field->textEdited(field->text());
        if (random_.below(2) == 0) QTest::keyClick(field, Qt::Key_Return);
    }

    void choose() {
        auto* combo = anyShown<QComboBox>();
        if (combo == nullptr || combo->count() == 0) return;
        combo->setCurrentIndex(static_cast<int>(random_.below(combo->count())));
        Q_EMIT combo->activated(combo->currentIndex());
    }

    Driver& user_;
    Random random_;
    QTimer dismisser_;
};

}  // namespace

class MonkeyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void randomUseOfEveryPageHarmsNothing() {
        TaskLab lab;
        trainOneOfEach(lab);
        const std::vector<Run> before = listRuns(lab.workspace);
        std::set<std::string> trainees;
        {
            Driver user(lab.workspace.folder());
            Monkey monkey(user, std::max(1, qEnvironmentVariableIntValue("LEXISCOPE_MONKEY_SEED")));
            // One small run is always in training and saving snapshots. Whatever the monkey starts is stopped.
            const auto keepTraining = [&] {
                bool training = false;
                for (const Run& run : listRuns(lab.workspace)) {
                    if (run.isActive() && !trainees.contains(run.id)) requestStop(lab.workspace, run.id);
                    training = training || (run.isActive() && trainees.contains(run.id));
                }
                if (training) return;
                RunRequest request = duplicateRequest(before[trainees.size() % before.size()]);
                request.change(
                    declaredAmong(familyNamed(request.model).declaration, {{"steps", 200}, {"validations", 20}}));
                RunPlan plan = planRun(lab.workspace.folder(), request);
                trainees.insert(addRun(lab.workspace, plan).id);
            };
            const Stopwatch watch;
            do {
                for (const std::string& page : monkeyPages) {
                    keepTraining();
                    monkey.visit(page, page == "home" || page == "lessons" ? 15 : 90);
                }
            } while (watch.seconds() < qEnvironmentVariableIntValue("LEXISCOPE_MONKEY_SECONDS"));
            qInfo("%zu uses of figures, %zu of them while an answer was on its way", monkey.figuresUsed,
                  monkey.figuresUsedWhileBusy);
            QVERIFY(monkey.figuresUsedWhileBusy > 10);
            user.session.trainers().setEnabled(false);
            Driver::waitFor([&] {
                for (const Run& run : listRuns(lab.workspace)) requestStop(lab.workspace, run.id);
                return std::ranges::none_of(listRuns(lab.workspace), &Run::isActive);
            });
        }
        for (const Run& run : before) CHECK_EQUAL(findRun(lab.workspace, run.id).weights, run.weights);
        CHECK_EQUAL(WorkspaceCheck(lab.workspace, WorkspaceCheck::LeftOvers::Keep).problems, Strings{});
    }
};

LEXISCOPE_SUITE(MonkeyTest)

}  // namespace lexiscope::test

#include "monkey_test.moc"
