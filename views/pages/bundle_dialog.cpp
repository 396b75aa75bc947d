#include "views/pages/bundle_dialog.h"

#include <QListWidget>

#include "views/theme/theme.h"
#include "views/widgets/settings_form.h"

namespace lexiscope {

template <typename Item>
QWidget* BundleDialog::makeChecklist(const QString& name, std::vector<Item> items, std::vector<Item>& ticked,
                                     std::string Item::*key, std::string Item::*label) {
    auto* list = new QListWidget;
    list->setAccessibleName(name);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const Item& item : items)
        (new QListWidgetItem(qString(item.*label), list))
            ->setCheckState(std::ranges::count(ticked, item.*key, key) > 0 ? Qt::Checked : Qt::Unchecked);
    const auto read = [this, list, items = std::move(items), &ticked] {
        ticked.clear();
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->checkState() == Qt::Checked) ticked.push_back(items[row]);
        }
        review();
    };
    connect(list, &QListWidget::itemChanged, this, read);
    QPushButton* all = makeButton("All", "link", [list, read, &ticked] {
        const Qt::CheckState state = std::ssize(ticked) == list->count() ? Qt::Unchecked : Qt::Checked;
        const QSignalBlocker quiet(list);
        for (int row = 0; row < list->count(); ++row) list->item(row)->setCheckState(state);
        read();
    });
    all->setAccessibleName("All " + name.toLower());
    return wrapLayout(makeColumn({makeRow({makeLabel(name, "heading"), nullptr, all}), list}, 4));
}

BundleDialog::BundleDialog(QWidget* parent, Session& session, const BundleRequest& chosen, std::vector<Lesson> lessons)
    : QDialog(parent), workspace_(session.folder()), request_(chosen) {
    setWindowTitle("Make a bundle");
    resize(860, 620);
    // A lesson that was run on the user's own corpus replaces its original in the list.
    for (const Lesson& own : chosen.lessons)
        std::ranges::replace_if(
            lessons, [&](const Lesson& each) { return each.reference == own.reference; }, own);
    std::vector<Run> runs = session.runs();
    std::erase_if(runs, std::mem_fn(&Run::isStarter));
    QHBoxLayout* lists =
        sharedRow({makeChecklist("Runs", std::move(runs), request_.runs, &Run::id, &Run::name),
                   makeChecklist("Views", session.views(), request_.views, &SavedView::id, &SavedView::name),
                   makeChecklist("Lessons", std::move(lessons), request_.lessons, &Lesson::reference, &Lesson::title)},
                  {1, 1, 1});
    auto* answers = new QPlainTextEdit(qString(chosen.answers));
    answers->setAccessibleName("Written answers");
    answers->setPlaceholderText("Your written answers, if the exercise asks for any");
    answers->setTabChangesFocus(true);
    auto* form = new SettingsForm([this](const std::string& name, const std::string& text) {
        request_.given[name] = text;
        review();
    });
    form->setDeclaration(bundleDeclaration());
    form->setValues(request_.given);
    QLabel* explanation = makeLabel(
        "A view or a lesson brings its runs, and each run brings a copy of the text that it was trained on. Without "
        "weights, a run shows its curves and scores but answers no questions.",
        "caption", Wrap::Yes);
    save_ = layOutDialog(*this, {explanation, {lists, 2}, {answers, 1}, form, doubts_}, "Save…", {{size_, 1}}, 10);
    connect(answers, &QPlainTextEdit::textChanged, this, [this, answers] {
        request_.answers = answers->toPlainText().toStdString();
        review();
    });
    connect(&reviewing_, &Task::failed, this, [this](const QString& message) {
        size_->clear();
        showText(doubts_, message, "error");
        save_->setEnabled(false);
    });
    review();
}

void BundleDialog::review() {
    const bool named = !trimmed(request_.given.value("author", "")).empty();
    save_->setEnabled(named);
    reviewing_.start(
        [folder = workspace_, request = request_](const Progress&) {
            Workspace workspace(folder);
            return BundlePreview(workspace, request);
        },
        [this, named](const BundlePreview& preview) {
            size_->setText(
                qString(fmt::format("It holds {}, in up to {}.", preview.contents, formatBytes(preview.bytes))));
            showText(doubts_, qString(join(preview.warnings, " ")), "warning");
            if (!named && preview.warnings.empty()) showText(doubts_, "Give your name as the author.");
        });
}

}  // namespace lexiscope
