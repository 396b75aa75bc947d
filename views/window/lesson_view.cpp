#include "views/window/lesson_view.h"

#include <QKeyEvent>
#include <QShortcut>

#include "core/download/hub.h"
#include "core/runs/exchange.h"

namespace lexiscope {
namespace {

const Run* importedFrom(const Session& session, const std::string& source) {
    const auto found = std::ranges::find_if(session.runs(), [&](const Run& run) {
        return !run.weights.empty() && std::string(hubPrefix) + run.settings.value("repository", "") == source;
    });
    return found != session.runs().end() ? &*found : nullptr;
}

std::string downloadNeeds(const std::string& source) {
    const std::optional<Footprint> known = knownFootprint(source);
    return known ? known->describe(known->capacity()) : "Its size is not known yet.";
}

}  // namespace

LessonView::LessonView(Session& session, PageNamed pageNamed)
    : session_(session), pageNamed_(std::move(pageNamed)), action_(new BackgroundAction(session)) {
    setAccessibleName("Lesson");
    sentences_->breadth = 1;
    QWidget* wings = wrapLayout(makeRow({sentences_}));
    wings->setParent(this);
    wings->hide();
    setFocusPolicy(Qt::ClickFocus);
    back_->setToolTip("Left or Page Up");
    next_->setToolTip("Right or Page Down");
    panel_->addBelow(action_);
    panel_->addBelow(wrapLayout(makeFlow({published_, nullptr})));
    panel_->addBelow(wrapLayout(makeFlow({makeButton("Whole page", "link", [this] { toggleWhole(); }),
                                          makeButton("Save view", "link", [this] { Q_EMIT saveWanted(page()); }),
                                          nullptr, makeButton("Close", "link", [this] { Q_EMIT closeWanted(); })},
                                         2)));
    panel_->addBelow(wrapLayout(makeFlow({back_, nullptr, stepNumber_, nullptr, next_})));
    QWidget* right = wrapLayout(makeColumn({returnRow_, {stage_, 1}, verdict_}, 10));
    right->layout()->setContentsMargins(14, 14, 14, 14);
    // Whatever the cards would like, the window must not grow beyond the screen.
    right->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setLayout(makeRow({panel_, {right, 1}}, 0));
    // A presenter's clicker sends these keys, so they must work wherever the focus is.
    new QShortcut(Qt::Key_PageDown, this, [this] { showStep(step_ + 1); });
    new QShortcut(Qt::Key_PageUp, this, [this] { showStep(step_ - 1); });
}

void LessonView::begin(Preparation preparation, size_t step) {
    preparation_ = std::move(preparation);
    session_.showAs(preparation_->asTaught());
    showStep(std::min(step, preparation_->lesson().steps.size() - 1));
}

void LessonView::end() {
    measuring_.cancel();
    stage_->clear();
    preparation_.reset();
    session_.showAs({});
}

void LessonView::showCards(const ViewState& view, const LessonStep& step) {
    stage_->showStep(page(), view, step, sentences_);
    if (!stage_->isAncestorOf(sentences_)) return;
    const Run* run = view.runs.empty() ? nullptr : session_.run(view.runs.front());
    if (run == nullptr || !hasRunningText(*run)) return sentences_->showMessage("This step has no run with a text.");
    sentences_->load(
        run->id,
        [cache = session_.cache(), own = *run](const Progress& progress) { return cache->corpusOf(own, progress); },
        [this](const std::shared_ptr<const IndexedCorpus>& corpus) {
            Words lines;
            for (const Words& sentence : corpus->preview(400)) lines.push_back(join(sentence, " "));
            lines_->setLines(std::move(lines), corpus->text.sentenceEnds.size());
        });
}

void LessonView::toggleEnlarged(const QString& kind) {
    const bool back = !returnRow_->isHidden();
    showCards(page().state(), back ? current() : LessonStep{.cards = {{kind.toStdString()}}});
    showLayout(!back);
    enlarged_ = !back;
}

void LessonView::showLayout(bool whole) {
    enlarged_ = false;
    panel_->setVisible(!whole);
    returnRow_->setVisible(whole);
    verdict_->setVisible(!whole && current().claim.has_value());
    setFocus();
}

void LessonView::showStep(size_t step) {
    if (!preparation_ || step >= preparation_->lesson().steps.size()) return;
    step_ = step;
    const size_t count = preparation_->lesson().steps.size();
    panel_->showStep(preparation_->lesson(), step);
    stepNumber_->setText(QString("%1 of %2").arg(step + 1).arg(count));
    back_->setEnabled(step > 0);
    next_->setEnabled(step + 1 < count);
    const QString model = qString(current().published).section('/', -1);
    published_->setText("Show " + QString(model).replace('&', "&&") + " too");
    published_->setVisible(!model.isEmpty());
    action_->say({});
    showCards(preparation_->viewOf(current()), current());
    showLayout(false);

    measuring_.cancel();
    if (!current().claim) return;
    verdict_->showClaim(*current().claim);
    measuring_.start([cache = session_.cache(), preparation = *preparation_, claim = *current().claim](
                         const Progress& progress) { return Finding(*cache, preparation, claim, progress); },
                     [this](const Finding& finding) { verdict_->showFinding(finding); });
}

void LessonView::toggleWhole() {
    const bool whole = returnRow_->isHidden();
    whole ? stage_->showWhole(page()) : showCards(page().state(), current());
    showLayout(whole);
}

void LessonView::addPublished() {
    const std::string source = current().published;
    const auto show = [this, step = step_](const std::string& id) {
        if (!preparation_ || step != step_) return;
        ViewState view = page().state();
        std::erase(view.runs, id);
        // Put the run first, since some pages show only their first run.
        view.runs.insert(view.runs.begin(), id);
        showCards(view, current());
    };
    if (const Run* run = importedFrom(session_, source)) return show(run->id);
    if (!confirm(this, qString(fmt::format("Fetch {} from huggingface.co?", source.substr(hubPrefix.size()))),
                 qString(downloadNeeds(source) + " The lesson's verdicts stay those of its own runs."), "Fetch"))
        return;
    action_->start(
        [source](Workspace& workspace, const Progress& progress) {
            return importRun(workspace, source, {}, Json::object(), progress).id;
        },
        show);
}

void LessonView::keyPressEvent(QKeyEvent* event) {
    const int by = arrowStep(*event).x();
    if (by != 0) return showStep(step_ + by);
    // After typing, Enter hands the arrow keys back to the lesson.
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) return setFocus();
    QWidget::keyPressEvent(event);
}

}  // namespace lexiscope
