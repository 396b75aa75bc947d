#include "views/pages/tasks/file_card.h"

#include <QFileDialog>

#include "core/queries/tasks/bulk_labels.h"
#include "core/runs/sources.h"

namespace lexiscope {

FileCard::FileCard(Session& session, TableFigure* rows) : Card("Label a file", rows), session_(session), rows_(rows) {
    rows->setAccessibleName("Labelled rows");
    QPushButton* open = makeButton("Choose a file…", "", [this] {
        const QString path =
            QFileDialog::getOpenFileName(this, "A table of texts, or plain text with one on each line");
        if (!path.isEmpty()) Q_EMIT chosen(path.toStdString());
    });
    addBelow(wrapLayout(makeRow({open, nullptr})));
}

void FileCard::ask(const Run& run, const std::string& path) {
    if (path.empty())
        return showMessage("A table of texts, or plain text with one on each line, gets a column of answers.");
    load(
        {run.id, run.weights, path},
        [cache = session_.cache(), run, path](const Progress& progress) {
            return BulkLabels(run, *cache->model<Labeller>(run, run.weights),
                              readTaskSource(cache->workspace(), path, "utf-8", progress), Json::object(), progress);
        },
        [this, name = Path(path).filename().string()](BulkLabels labelled) {
            setCaption(qString(
                fmt::format("{} · {} · Export saves them as CSV", name, countOf(labelled.table.rows.size(), "row"))));
            setNote(qString(join(labelled.warnings, " ")), "warning");
            rows_->setTable(std::move(labelled.table));
        });
}

}  // namespace lexiscope
