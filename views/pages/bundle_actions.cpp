#include "views/pages/bundle_actions.h"

#include <QDialog>
#include <QFileDialog>
#include <QListWidget>

#include "core/lessons/shelf.h"
#include "views/widgets/settings_form.h"

namespace lexiscope {
namespace {

constexpr const char* bundleFilter = "Lexiscope bundles (*.lexiscope);;All files (*)";

/// A list of things to tick, under a heading.
template <typename Item>
class Checklist {
public:
    Checklist(const QString& name, std::vector<Item> items, const std::vector<Item>& ticked, std::string Item::*key,
              std::string Item::*label)
        : items_(std::move(items)) {
        list_->setAccessibleName(name);
        for (const Item& item : items_) {
            (new QListWidgetItem(qString(item.*label), list_))
                ->setCheckState(std::ranges::count(ticked, item.*key, key) > 0 ? Qt::Checked : Qt::Unchecked);
        }
        QPushButton* all = makeButton("All", "link", [list = list_] {
            const bool some = list->count() > 0 && list->item(0)->checkState() == Qt::Checked &&
                              list->item(list->count() - 1)->checkState() == Qt::Checked;
            for (int row = 0; row < list->count(); ++row)
                list->item(row)->setCheckState(some ? Qt::Unchecked : Qt::Checked);
        });
        all->setAccessibleName("All " + name.toLower());
        widget = wrapLayout(makeColumn({makeRow({makeLabel(name, "heading"), nullptr, all}), list_}, -1));
    }

    std::vector<Item> ticked() const {
        std::vector<Item> found;
        for (int row = 0; row < list_->count(); ++row) {
            if (list_->item(row)->checkState() == Qt::Checked) found.push_back(items_[row]);
        }
        return found;
    }

    QWidget* widget;

private:
    std::vector<Item> items_;
    QListWidget* list_ = new QListWidget;
};

void showBundleDialog(Session& session, BackgroundAction& action, const BundleRequest& chosen,
                      const std::string& author, std::vector<Lesson> all) {
    // A lesson that was run on the user's own corpus replaces its original in the list.
    for (const Lesson& own : chosen.lessons)
        std::ranges::replace_if(
            all, [&](const Lesson& each) { return each.reference == own.reference; }, own);
    QDialog dialog(&action);
    dialog.setWindowTitle("Make a bundle");
    dialog.resize(860, 500);
    const Checklist runs("Runs", session.runs(), chosen.runs, &Run::id, &Run::name);
    const Checklist views("Views", session.views(), chosen.views, &SavedView::id, &SavedView::name);
    const Checklist lessons("Lessons", std::move(all), chosen.lessons, &Lesson::reference, &Lesson::title);
    Json given{{"author", author}, {"weights", "final"}};  // final weights keep the bundle small
    auto* form = new SettingsForm([&](const std::string& name, const std::string& text) { given[name] = text; });
    form->setDeclaration(bundleDeclaration());
    form->setValues(given);
    QLabel* explanation = makeLabel(
        "A view or a lesson brings its runs, and each run brings a copy of the text that it was trained on. "
        "Without weights, a run shows its curves and scores but answers no questions.",
        "caption", Wrap::Yes);
    QHBoxLayout* lists = sharedRow({runs.widget, views.widget, lessons.widget}, {1, 1, 1});
    layOutDialog(dialog, {explanation, {lists, 1}, form}, "Save…", {nullptr}, 12);
    if (dialog.exec() != QDialog::Accepted) return;

    const BundleRequest request{runs.ticked(), views.ticked(), lessons.ticked(), given};
    QFileDialog where(&action, "Save the bundle",
                      qString(given.value("author", author)).replace('/', '-') + bundleExtension, bundleFilter);
    where.setAcceptMode(QFileDialog::AcceptSave);
    where.setDefaultSuffix(bundleExtension);
    if (where.exec() != QDialog::Accepted) return;
    action.start(
        [request, path = where.selectedFiles().front().toStdString()](Workspace& workspace, const Progress& progress) {
            const std::string contents = writeBundle(workspace, request, path, progress);
            return fmt::format("Saved {} in {} ({}).", contents, path, formatBytes(std::filesystem::file_size(path)));
        },
        [&action](const std::string& outcome) { action.say(qString(outcome)); });
}

}  // namespace

void askAndWriteBundle(Session& session, BackgroundAction& action, const BundleRequest& chosen) {
    action.start(
        [](Workspace& workspace, const Progress&) { return std::pair(usualAuthor(workspace), listLessons(workspace)); },
        [&session, &action, chosen](const auto& found) {
            showBundleDialog(session, action, chosen, found.first, found.second);
        });
}

void askAndWriteJobs(BackgroundAction& action, const RunRequest& sweep, JobForm form) {
    const Path path =
        QFileDialog::getSaveFileName(&action, "Save the jobs where every machine can reach them", "sweep.sh")
            .toStdString();
    if (path.empty()) return;
    action.start(
        [=](Workspace& workspace, const Progress& progress) {
            const Path folder = path.parent_path() / (path.stem().string() + "-bundles");
            writeFile(path, sweepJobs(workspace, sweep, folder, form, progress));
            return fmt::format("Start them with {} {}, and then import the folder {} on Home.",
                               form == JobForm::Slurm ? "sbatch" : "parallel <", path.filename().string(),
                               folder.filename().string());
        },
        [&action](const std::string& outcome) { action.say(qString(outcome)); });
}

void askAndImportBundles(BackgroundAction& action) {
    std::vector<Path> paths;
    for (const QString& path : QFileDialog::getOpenFileNames(&action, "Import bundles", {}, bundleFilter))
        paths.emplace_back(path.toStdString());
    if (!paths.empty()) importBundlesAt(action, paths);
}

void askAndImportFolder(BackgroundAction& action) {
    const QString folder = QFileDialog::getExistingDirectory(&action, "Import a folder of bundles");
    if (!folder.isEmpty()) importBundlesAt(action, {folder.toStdString()});
}

void importBundlesAt(BackgroundAction& action, const std::vector<Path>& paths) {
    action.start(
        [paths](Workspace& workspace, const Progress& progress) {
            std::vector<std::string> outcomes;
            std::vector<std::string> refusals;
            for (const Path& path : paths) {
                const std::vector<Path> bundles = is_directory(path) ? bundlesAt(path) : std::vector{path};
                if (bundles.empty()) refusals.push_back(path.string() + " holds no bundles.");
                for (const Path& bundle : bundles) {
                    progress.step("Unpacking", 0);
                    const auto failure =
                        failureOf([&] { outcomes.push_back(importBundle(workspace, bundle, progress).outcome()); });
                    if (failure) refusals.push_back(*failure);
                }
            }
            if (outcomes.size() > 2) outcomes = {fmt::format("Imported {}.", countOf(outcomes.size(), "bundle"))};
            return std::pair(outcomes, refusals);
        },
        [&action](const auto& result) {
            action.say(qString(join(result.first, "\n") + '\n' + join(result.second, "\n")).trimmed(),
                       result.second.empty() ? "caption" : "error");
        });
}

}  // namespace lexiscope
