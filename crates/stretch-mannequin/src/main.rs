//! Writes the figure to the `.glb` file that is named on the command line.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name the file to write, such as mannequin.glb")?;
    Ok(std::fs::write(path, stretch_mannequin::glb())?)
}
