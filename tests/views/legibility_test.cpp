#include <QRegularExpression>
#include <numeric>

#include "core/formats/picture_file.h"
#include "core/lessons/findings.h"
#include "core/lessons/shelf.h"
#include "tests/support/driver.h"
#include "tests/support/legibility.h"
#include "tests/support/lessons.h"
#include "tests/support/suite.h"
#include "views/theme/theme.h"
#include "views/widgets/card_deck.h"
#include "views/window/card_index.h"

namespace lexiscope::test {

/// Every lesson is trained at a tiny size and gone through at 1280×720, in light, dark and Present modes, and then
/// every card of every page is opened on the lessons' runs.
///
/// With LEXISCOPE_TEST_WORKSPACE, it uses the lessons that are prepared there at full size. With
/// LEXISCOPE_TEST_PICTURES, it saves every screen into that folder.
class LegibilityTest : public QObject {
    Q_OBJECT

    struct Mode {
        const char* name;
        bool dark;
        bool presenting;
    };
    static constexpr std::array<Mode, 3> modes{
        {{"light", false, false}, {"dark", true, false}, {"present", false, true}}};

    Scratch scratch_;
    const bool fullSize_ = qEnvironmentVariableIsSet("LEXISCOPE_TEST_WORKSPACE");
    const Path folder_ = fullSize_ ? Path(qgetenv("LEXISCOPE_TEST_WORKSPACE").toStdString()) : scratch_ / "workspace";
    QStringList faults_;

    /// A tiny text lacks most words, which is the one excuse for a missing answer.
    bool blamesAWord(const QString& message) const {
        return !fullSize_ &&
               message.contains(QRegularExpression(
                   "not in (the|this run's) vocabulary|lacks a word|does not occur|known words|want of a vector"));
    }

    void look(Driver& user, const Mode& mode, const QString& screen) {
        user.settle();
        Legibility seen(user.window, mode.presenting ? 18 : 0);
        if (user.window.size() != QSize(1280, 720)) seen.faults << "The window has grown";
        for (const QString& fault : seen.faults) faults_ << QString("%1, %2: %3").arg(screen, mode.name, fault);
        if (const QString pictures = qEnvironmentVariable("LEXISCOPE_TEST_PICTURES"); !pictures.isEmpty())
            user.window.grab().save(
                QString("%1/%2-%3.png")
                    .arg(pictures, QString(screen).replace(QRegularExpression(R"(\W+)"), "-"), mode.name));
    }

    /// Looks at the page with each card of its decks in front, or when presenting, at each card in turn.
    void lookAtPage(Driver& user, const Mode& mode, const QString& screen) {
        user.settle();
        const std::vector<Card*> cards = PageParts(user.window.currentPage()).shownCards();
        if (mode.presenting) {
            for (const Card* card : cards) look(user, mode, screen + ' ' + user.window.enlarge(card->kind()).kind());
            return;
        }
        look(user, mode, screen);
        for (QWidget* child : user.window.currentPage().findChildren<QWidget*>()) {
            if (dynamic_cast<CardDeck*>(child) == nullptr || !child->isVisible()) continue;
            for (QPushButton* chip : child->layout()->itemAt(0)->widget()->findChildren<QPushButton*>()) {
                if (!chip->isVisible() || chip->isChecked()) continue;
                chip->click();
                look(user, mode, screen + ' ' + chip->text());
            }
        }
    }

    void lookAtView(Driver& user, const ViewState& view, const QString& screen) {
        user.window.open(view);
        // Changing the colours is slow, so each view starts in those of the view before it.
        for (const size_t index : theme().dark ? std::array{1, 0, 2} : std::array{2, 0, 1}) {
            user.window.setLook(modes.at(index).dark, modes.at(index).presenting);
            lookAtPage(user, modes.at(index), screen);
        }
    }

    /// Returns a view for each page and tab, and for each kind of run that shows other cards there.
    std::map<QString, ViewState> viewsOf(const Session& session) const {
        std::map<QString, ViewState> views;
        Picture small{48, 48, 1};
        std::iota(small.levels.begin(), small.levels.begin() + 250, 0.0F);
        savePicture(small, scratch_ / "small.png");
        for (const IndexedCard& card : cardIndex()) {
            ViewState view{card.page, {}, {}, *card.tab != '\0' ? Json{{"tab", card.tab}} : Json::object()};
            const auto suits = [&](const Run& run) {
                return hasCapability(run, card.capability) && (view.page != "tasks" || tunesBase(run));
            };
            const auto run = std::ranges::find_if(session.runs(), suits);
            if (!card.capability.empty() && run == session.runs().end()) continue;
            if (!card.capability.empty()) view.runs = {run->id};
            // A large corpus or picture, or a long timing, would be laid out no differently.
            if (view.page == "data" || view.page == "train") view.choices["corpus"] = "builtin:sentences-test";
            if (card.tab == std::string("picture")) view.choices["picture"] = scratch_ / "small.png";
            if (card.tab == std::string("costs")) view.choices["longest"] = "256";
            if (view.page == "predict" && card.tab != std::string("rescore")) view.text = "the king of the land";
            views[qString(fmt::format("{} {} {}", card.page, card.tab, card.capability)).simplified()] = view;
        }
        return views;
    }

private Q_SLOTS:
    void initTestCase() { qunsetenv("LEXISCOPE_STARTERS"); }

    void cleanup() {
        applyTheme(false);
        for (const QString& fault : faults_) qWarning().noquote() << fault;
        QCOMPARE(std::exchange(faults_, {}).size(), 0);
    }

    void theChecksCanFail() {
        QWidget window;
        window.resize(400, 300);
        const auto put = [&](QWidget* widget, const QRect& box) {
            widget->setParent(&window);
            widget->setGeometry(box);
        };
        put(makeLabel("Far too long for its box"), {0, 0, 40, 20});
        put(makeLabel("Give --valid"), {0, 30, 200, 20});
        put(makeLabel("Covering"), {10, 35, 200, 20});
        put(makeLabel("Half outside"), {350, 60, 200, 20});
        put(new Card("Blank", new LinesFigure), {0, 90, 300, 200});
        window.show();
        CHECK_MENTIONS(Legibility(window, 18).faults.join('\n').toStdString(), "Clipped: “Far too long",
                       "A flag: “ --valid", "Over Give", "Out of view: “Half", "An empty figure", "pixels: “Covering");
    }

    void aNewWorkspaceIsLegible() {
        const Scratch empty;
        Driver user(empty / "workspace");
        for (const auto& [name, view] : viewsOf(user.session)) lookAtView(user, view, "new " + name);
    }

    void everyStepShowsWhatItNames_data() {
        QTest::addColumn<size_t>("number");
        for (const Lesson& lesson : builtinLessons()) QTest::newRow(lesson.name.c_str()) << lesson.number;
    }

    void everyStepShowsWhatItNames() {
        const QFETCH(size_t, number);
        Workspace workspace(folder_);
        const Lesson& whole = builtinLessons().at(number - 1);
        const Preparation preparation = fullSize_ ? Preparation(workspace, whole) : prepared(workspace, shrunk(whole));
        QVERIFY2(preparation.isReady(), preparation.problem().c_str());
        Driver user(workspace.folder());
        user.window.teach(preparation, 0);
        for (const Mode& mode : modes) {
            user.window.setLook(mode.dark, mode.presenting);
            for (size_t index = 0; const LessonStep& step : preparation.lesson().steps) {
                user.window.lessonView().showStep(index++);
                const QString name = QString("lesson %1 step %2").arg(number).arg(index);
                look(user, mode, name);
                // The step's own text does not count as showing a word.
                const Legibility onStage(user.find<Stage>());
                const auto& rows = user.window.lessonView().stage().cards();
                QVERIFY2(!step.cards.empty(), qPrintable(name));
                for (size_t row = 0; row < step.cards.size(); ++row) {
                    QVERIFY2(rows.at(row).size() == step.cards[row].size(), qPrintable(name));
                    for (const Card* card : rows[row])
                        QVERIFY2(card->isVisible() && (card->message().isEmpty() || blamesAWord(card->message())),
                                 qPrintable(name + ": " + card->message()));
                }
                for (const std::string& word : blamesAWord(onStage.texts.join(' ')) ? Strings() : step.words) {
                    if (!onStage.shows(qString(word)))
                        faults_ << QString("%1, %2: “%3” is not on show").arg(name, mode.name, qString(word));
                }
                if (!step.claim) continue;
                const Finding finding(*user.session.cache(), preparation, *step.claim);
                QVERIFY2(finding.verdict != Verdict::NotMeasured || blamesAWord(qString(finding.basis)),
                         qPrintable(name + ": " + qString(finding.basis)));
                CHECK_MENTIONS(user.labels(), step.claim->says, capitalised(verdictName(finding.verdict)));
            }
        }
    }

    void everyPageIsLegibleAndItsCardsAreIndexed() {
        Driver user(folder_);
        std::set<std::pair<std::string, QString>> indexed;
        for (const IndexedCard& card : cardIndex()) indexed.emplace(card.page, card.kind);
        for (const auto& [name, view] : viewsOf(user.session)) {
            lookAtView(user, view, name);
            for (const Card* card : PageParts(user.window.currentPage()).shownCards()) {
                if (card->figure() != nullptr && !indexed.contains({view.page, card->kind()}))
                    faults_ << "The palette lacks " + card->kind();
            }
        }
    }
};

LEXISCOPE_SUITE(LegibilityTest)

}  // namespace lexiscope::test

#include "legibility_test.moc"
