#include "views/pages/data/download_dialog.h"

#include "views/widgets/controls.h"

namespace lexiscope {

DownloadDialog::DownloadDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle("Download");
    resize(980, 560);
    table_->wrapRows();  // a licence must be read whole
    Table catalogue = downloadTable();
    catalogue.eraseColumn("Name");
    table_->setAccessibleName("Public data");
    table_->setTable(catalogue);
    table_->setCurrentRow(0);
    QLabel* caution = makeLabel(
        "Public data has licences of its own. Check that one allows your use before you download.", "caption");
    QPushButton* openFile = makeButton("Open a file instead…", "link", [this] { done(openInstead); });
    layOutDialog(*this, {caution, {table_, 1}}, "Download", {openFile, nullptr});
}

}  // namespace lexiscope
